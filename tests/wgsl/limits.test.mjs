// Modules that are very deep or very long end in an output or an error, never in a crash.
import assert from 'node:assert/strict';
import { device, suite } from '../rig.mjs';
import { checkAgreement, minifyAll, readCases } from './judge.mjs';

const DEEP = 20_000;
const gpu = await device({ execute: false });

const chain = (count, link) => Array.from({ length: count }, (_, i) => link(i, i + 1)).join('\n');
const nest = (depth, opening, middle, closing) => opening.repeat(depth) + middle + closing.repeat(depth);
const inMain = (body) => `@group(0) @binding(0) var<storage, read_write> a: array<i32>;
  @compute @workgroup_size(1) fn main() { ${body} }`;

const NESTINGS = {
  parentheses: (depth) => inMain(`a[0] = ${nest(depth, '(', 'a[1]', ')')};`),
  calls: (depth) => inMain(`a[0] = ${nest(depth, 'abs(', 'a[1]', ')')};`),
  indices: (depth) => inMain(`a[0] = ${nest(depth, 'a[', '1', ']')};`),
  prefixes: (depth) => inMain(`a[0] = ${'~'.repeat(depth)}a[1];`),
  conditions: (depth) => inMain(`a[0] = i32(${nest(depth, 'a[1] == 1 && (', 'true', ')')});`),
  braces: (depth) => inMain(nest(depth, '{', 'a[0] = 1;', '}')),
  branches: (depth) => inMain(nest(depth, 'if a[1] == 1 {', 'a[0] = 1;', '}')),
  alternatives: (depth) => inMain(`${chain(depth, (i) => `if a[1] == ${i} { a[0] = ${i}; } else`)} {}`),
  loops: (depth) => inMain(nest(depth, 'while a[1] == 1 {', 'a[1]++;', '}')),
  templates: (depth) => `var<private> p: ${nest(depth, 'array<', 'i32', ', 1>')};`,
  'sizes in templates': (depth) => `const n = ${nest(depth, 'array<i32, ', '1', '>(1)[0]')};`,
  aliases: (depth) => `${chain(depth, (i, next) => `alias T${i} = array<T${next}, 1>;`)} alias T${depth} = i32;`,
};

const LENGTHS = {
  constants: `${chain(DEEP, (i, next) => `const c${i} = c${next} + 1;`)} const c${DEEP} = 0; const_assert c0 == ${DEEP};`,
  functions: `${chain(DEEP, (i, next) => `fn f${i}() { f${next}(); }`)} fn f${DEEP}() { workgroupBarrier(); } ${inMain('f0();')}`,
  breaks: inMain(`var n = 0; loop { workgroupBarrier(); ${chain(DEEP / 2, (i) => `n++; if n == ${i} { break; }`)} }`),
  comments: nest(DEEP, '/*', '', '*/'),
  sums: inMain(`a[0] = ${Array(DEEP).fill('a[1]').join(' + ')};`),
};

const tests = {};
for (const [name, make] of Object.entries(NESTINGS)) {
  tests[`nested ${name}`] = async () => {
    const [shallow, deep] = minifyAll([make(30), make(DEEP)]);
    assert(!shallow.error, shallow.error?.message);
    await checkAgreement(gpu, make(30), shallow);
    assert.match(deep.error?.message ?? 'no error', /nested too deeply/);
  };
}
for (const [name, code] of Object.entries(LENGTHS)) {
  tests[`many ${name}`] = () => assert.equal(minifyAll([code])[0].error, undefined);
}
tests['a constant that doubles'] = () => {
  const [{ error }] = minifyAll([`const c0 = 1; ${chain(40, (i, next) => `const c${next} = array(c${i}, c${i});`)}`]);
  assert.match(error.message, /too large/);
};
tests['every beginning of a module'] = () => {
  const texts = readCases('valid').filter((_, i) => i % 4 === 0);
  const cuts = texts.flatMap(({ code, text }) => Array.from(text, (_, i) => code.slice(0, code.length - i)));
  const unplaced = minifyAll(cuts).findIndex(({ error }) => error && !error.line);
  assert(unplaced < 0, `an error with no position in ${cuts[unplaced]}`);
};
await suite(tests);
