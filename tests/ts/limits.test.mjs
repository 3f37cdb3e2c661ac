// Deep, long, ambiguous and cut-off input ends in a tree or an error, on a small stack.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { tally } from '../rig.mjs';
import { syntaxOf } from './tool.mjs';

const nest = (open, inner, close = '') => (depth) => open.repeat(depth) + inner + close.repeat(depth);
const type = (shape) => (depth) => `let a: ${shape(depth)}`;

// Were a guess about the grammar repeated at each level, the shallow form of several of these would never finish.
const NESTED = {
  parentheses: ['ts', nest('(', 'a', ')')],
  arrays: ['ts', nest('[', '', ']')],
  objects: ['ts', (depth) => `a = ${nest('{a:', '1', '}')(depth)}`],
  blocks: ['ts', nest('{', '', '}')],
  calls: ['ts', nest('f(', '', ')')],
  'async calls': ['ts', nest('async(a = ', 'a', ')')],
  prefixes: ['ts', nest('!', 'a')],
  powers: ['ts', nest('a ** ', 'a')],
  news: ['ts', nest('new ', 'A')],
  arrows: ['ts', nest('(a) => ', 'a')],
  defaults: ['ts', nest('(a = ', 'a', ')')],
  'default arrows': ['ts', nest('(a = ', 'a', ') => a')],
  conditionals: ['ts', nest('a ? (b) : c => ', 'a')],
  'casts or generic arrows': ['ts', nest('<T>(a = ', 'a', ')')],
  templates: ['ts', nest('`${', 'a', '}`')],
  patterns: ['ts', (depth) => `let ${nest('[', 'a', ']')(depth)} = b`],
  classes: ['ts', (depth) => `a = ${nest('class extends ', 'A', ' {}')(depth)}`],
  decorators: ['ts', nest('@(', 'a', ') class A {}')],
  functions: ['ts', nest('function f() {', '', '}')],
  labels: ['ts', nest('a: ', ';')],
  namespaces: ['ts', (depth) => `namespace ${nest('A.', 'A')(depth)} {}`],
  'type arguments': ['ts', type(nest('A<', 'A', '>'))],
  'function types': ['ts', type(nest('(a: ', 'A', ') => A'))],
  'parenthesised types': ['ts', type(nest('({ a: ', 'A', '})'))],
  elements: ['tsx', nest('<a>', '', '</a>')],
  json: ['json', nest('[', '', ']')],
};

const CHAINS = {
  sums: ['ts', nest('a + ', 'a')],
  comparisons: ['ts', nest('a < ', 'a')],
  members: ['ts', nest('', 'a', '.b')],
  branches: ['ts', nest('if (a) b; else ', ';')],
  'array types': ['ts', type(nest('', 'A', '[]'))],
};

function bounded([extension, shape], allowed, message) {
  const [shallow, deep] = syntaxOf('check', [[extension, shape(allowed)], [extension, shape(100_000)]]);
  assert.equal(shallow, 'ok');
  assert.match(deep, message);
}

function everyPrefix() {
  const sections = readFileSync('tests/ts/cases.txt', 'utf8').split(/^## /m).slice(1);
  const sources = sections.flatMap((section) =>
    [...section.matchAll(/^(.*)\n=> (?!error)/gm)].map(([, text]) => [section.split(' ')[0], text.replaceAll('⏎', '\n')]));
  assert.ok(sources.length > 0);
  assert.deepEqual(syntaxOf('truncate', sources), sources.map(() => 'ok'));
}

const checks = {
  ...Object.fromEntries(Object.entries(NESTED).map(([name, form]) => [name, () => bounded(form, 150, /nested too deeply/)])),
  ...Object.fromEntries(Object.entries(CHAINS).map(([name, form]) => [name, () => bounded(form, 2900, /too long/)])),
  'every prefix': everyPrefix,
  'a list of comparisons is no nest of type arguments, wherever a generic call stands in it'() {
    const counts = [1, 99, 100, 101, 498, 499, 500, 595, 596, 597, 598, 599, 600, 1100, 20_000];
    const list = (count, call) => `[${'a < b, '.repeat(count)}${call}(x), ${'a < b, '.repeat(700)}]`;
    const [typed, plain] = ['f<A<B>>', 'f'].map((call) => syntaxOf('tree', counts.map((count) => ['ts', list(count, call)])));
    assert.ok(plain.every((tree) => tree.includes('(< a b) (call f x) (< a b)')));
    assert.deepEqual(typed, plain);
  },
  'zero and malformed bytes': () => {
    const verdicts = syntaxOf('check', [['ts', '"\0"; `\0`; // \0'], ['ts', 'a\0'], ['tsx', '<a \x05 />'], ['ts', Buffer.from([0x61, 0xff, 0xe2])]]);
    assert.deepEqual(verdicts.map((verdict) => verdict.split(' ')[0]), ['ok', 'error', 'error', 'error']);
  },
};

await tally(Object.keys(checks), (name) => checks[name]());
