// The plugin's step for one module. The judges are `unplugin-typegpu` for metadata, and Node for what a body computes.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { eachMapping, TraceMap } from '@jridgewell/trace-mapping';
import { transformSync as compile } from 'esbuild';
import { transformSync as stripTypes } from 'oxc-transform';
import { d, tgpu } from 'typegpu';
import typegpuPlugin from 'unplugin-typegpu/rollup';
import { allCases, compare, judgeCompiler, prepare, runShader } from '../meaning/judge.mjs';
import { execute, project, suite, tool } from '../rig.mjs';

const LIBRARIES = ['noise', 'sdf', 'color'].map((name) => `node_modules/@typegpu/${name}/index.mjs`);
const HEADER = "import { d, std, tgpu } from 'typegpu';\n";

function rewriteFiles(mode, paths) {
  const stack = /check/.test(tool('rewrite')) ? 4096 : 1024; // The sanitizers' frames are larger.
  const run = execute('sh', ['-c', `ulimit -s ${stack}; exec "$@"`, 'sh', tool('rewrite'), mode, ...paths]);
  assert.equal(run.status, 0, run.stderr);
  return run.stdout.trim().split('\n').map((line) => JSON.parse(line));
}

function rewrite(mode, sources) {
  const folder = project(Object.fromEntries(sources.map((text, i) => [`${i}.ts`, text])));
  return rewriteFiles(mode, sources.map((_, i) => join(folder, `${i}.ts`)));
}

function importCode(code, query = '') {
  const file = join(project({}), 'module.mjs');
  writeFileSync(file, compile(code, { loader: 'ts', target: 'node20' }).code);
  return import(pathToFileURL(file) + query);
}

const run = (source, mode = 'readable') => importCode(rewrite(mode, [HEADER + source])[0].code);

/** Each function's metadata, as sorted texts. */
function metadataIn(code) {
  const literals = [...code.matchAll(/(\{\s*v: ?2,[^]*?\})\) && (?:\$|__gpu)\.f\)/g)].map(([, text]) => text);
  return literals.map((text) => {
    // oxlint-disable-next-line no-new-func -- the getters are never called
    const { name, ast, externals } = new Function(`return ${text.replaceAll('this.#', 'this.').replaceAll('."]', '"]')}`)();
    const getters = Object.entries(externals).filter(([key]) => key !== 'undefined');
    return JSON.stringify({ name, ast, externals: getters.map(([key, get]) => [key, `${get}`.replaceAll(' ', '')]) });
  }).sort();
}

const namesIn = (code) => [...code.matchAll(/, "([\w$]+)"\)/g)].map(([, name]) => name).sort();

/** What `unplugin-typegpu` makes of a module, or nothing if it refuses it. */
function theirs(source) {
  try {
    return typegpuPlugin().transform.handler(stripTypes('case.ts', source).code, 'case.js')?.code;
  } catch {
    return undefined;
  }
}

const cases = [...allCases()];
const programs = ['bench/programs', 'examples', 'tests/plugin/apps']
  .flatMap((folder) => readdirSync(folder, { recursive: true }).map((file) => join(folder, file)))
  .filter((path) => path.endsWith('.ts'))
  .map((path) => [path, readFileSync(path, 'utf8')]);
const corpus = [...cases, ...programs];
const rewritten = rewrite('readable', corpus.map(([, source]) => source));

/** A shader with every name that it declares left out. */
function shapeOf(shader) {
  const declared = [...shader.matchAll(/\b(?:fn|let|var(?:<[^>]*>)?|const|struct) (\w+)|(\w+):/g)].map((match) => match[1] ?? match[2]);
  return shader.replaceAll(/\w+/g, (word) => (declared.includes(word) || /^[a-z](_\d+)?$/.test(word) ? '_' : word));
}

const functionsOf = (value) =>
  value?.resourceType === 'function' ? [value] : Object.values(typeof value === 'object' && !value?.resourceType ? value : {}).flatMap(functionsOf);

function resolved(definition) {
  try {
    return tgpu.resolve([definition], { names: 'random' });
  } catch {
    return ''; // An older library may use what TypeGPU has since refused.
  }
}

await suite({
  'metadata and names are those of unplugin-typegpu'() {
    // There, a method has no metadata, `.copy()` is a call like any other, and a pattern's default is lost.
    const goesFurther = /\.copy\(\)|^\s*(static )?#?\w+\([^()]*\)(: [^=\n]*)? \{\s*'use gpu'|\{ \w+\([^()]*\) \{\s*'use gpu'/m;
    let count = 0;
    corpus.forEach(([name, source], i) => {
      const expected = !goesFurther.test(source) && !rewritten[i].code.includes('get body()') && theirs(source);
      if (!expected) return;
      assert.deepEqual(metadataIn(rewritten[i].code), metadataIn(expected), name);
      assert.deepEqual(namesIn(expected).filter((label) => !namesIn(rewritten[i].code).includes(label)), [], name);
      count += metadataIn(expected).length;
    });
    assert(count > 300, `only ${count} functions were compared`);
  },

  async 'on the CPU every case of the language gives its results'() {
    for (const [i, [name, source]] of cases.entries()) {
      const { expected, note } = prepare(source);
      if (!expected || note === 'as in TypeGPU' || source.includes('tgpu.init')) continue;
      const results = [];
      for (const k of [1, 2]) {
        const { f } = await importCode(rewritten[i].code);
        results.push(tgpu['~unstable'].simulate(() => f(k)).value);
      }
      assert.doesNotThrow(() => compare(results, expected), name);
    }
  },

  'every word that is kept maps to where it was'() {
    const text = `${HEADER}const é = '😀'; const a = tgpu.slot(); /* 😀 */ function late(x) { 'use gpu';\r\n  return x * é.length; }\n`;
    const sources = [text, ...programs.map(([, source]) => source)];
    rewrite('readable', sources).forEach(({ code, mappings }, i) => {
      const [before, after] = [sources[i], code].map((whole) => whole.split('\n'));
      const wordAt = (line, column) => line.slice(column).match(/^[\p{L}\d_$]+/u)?.[0];
      const found = new Set();
      eachMapping(new TraceMap({ version: 3, sources: ['a.ts'], names: [], mappings }), (map) => {
        const word = wordAt(before[map.originalLine - 1], map.originalColumn);
        if (word && word === wordAt(after[map.generatedLine - 1], map.generatedColumn)) found.add(`${map.originalLine}:${map.originalColumn}`);
      });
      before.forEach((line, row) => {
        for (const { index } of line.matchAll(/[\p{L}\d_$]+/gu)) {
          assert(found.has(`${row + 1}:${index}`) || line[index - 1] > '~', `source ${i}, ${row + 1}:${index}`);
        }
      });
    });
  },

  async 'declarations are hoisted and exported'() {
    const module = await run(`export const early = [one(), two(), three(), inner(4)]
export function one(): number
export function one() { 'use gpu'; return 1 }
export default function two() { 'use gpu'; return one() + 1 }
function three() { 'use gpu'; return two() + 1 }
[three].length
export { three }
function inner(k: number) { 'use strict'
  return deep()
  function deep() { 'use gpu'; return k }
}
export namespace space { export function five() { 'use gpu'; return 5 } }`);
    assert.deepEqual([...module.early, module.space.five()], [1, 2, 3, 4, 5]);
    assert.match(tgpu.resolve([module.three, module.space.five]), /fn one\(\)[^]*fn two\(\)[^]*fn three\(\)[^]*fn five\(\)/);
    assert.equal(module.default(), 2);
  },

  async 'operands are evaluated once, with or without semicolons'() {
    const { f } = await run(`export const f = () => {
  'use gpu'
  const list = [d.vec2f(1), d.vec2f(2)]
  let i = 0
  list[i++] += d.vec2f(10)
  list[i++].y *= (3 /* - */) - (1 satisfies number)
  ;(i as number) %= 5
  return(-list[0])+list[1]!*i
}
[f].length`);
    assert.deepEqual([...f()], [-7, -3]);
  },

  async 'a shell needs no directive, and copies its arguments'() {
    const { bump, twice } = await run(`const Box = d.struct({ at: d.vec2f });
export const bump = tgpu.fn([Box], d.vec2f)((box) => { box.at += d.vec2f(1); return box.at; });
const shell = tgpu.fn([d.vec2f], d.vec2f);
const body = (v: d.v2f) => v * 2;
export const twice = shell(body);`);
    const box = { at: d.vec2f(1, 2) };
    assert.deepEqual([...bump(box), ...box.at, ...twice(box.at)], [2, 3, 1, 2, 2, 4]);
    assert.match(tgpu.resolve([twice]), /return \(v \* 2f\)/);
  },

  async '`.copy()` calls a method that exists, and otherwise copies'() {
    const { f, maybe } = await run(`const origin = d.vec2f(1, 2);
const maker = { copy: () => { 'use gpu'; return d.vec2f(7); } };
export const f = () => { 'use gpu'; let a = origin.copy(); let b = a.copy(); b.x = 5; return a + b + maker.copy(); };
export const maybe = (box) => { 'use gpu'; return box?.at.copy().x; };`, 'minified');
    assert.deepEqual([...f(), maybe(undefined), maybe({ at: d.vec2f(3) })], [13, 11, undefined, 3]);
    assert.match(tgpu.resolve([f]), /vec2f\(7\)[^]*let a = vec2f\(1, 2\);\s*var b = a;/);
  },

  async 'methods stay methods, and have metadata'() {
    const { Shape, tools } = await run(`export class Shape {
  size = d.vec2f(2);
  static half(v: d.v2f) { 'use gpu'; return v / 2; }
  unit() { 'use gpu'; return d.vec2f(1); }
  #area() { 'use gpu'; return this.size * this.size; }
  get area() { 'use gpu'; return this.#area() + Shape.half(this.size); }
  grown = () => { 'use gpu'; return Shape.half(this.unit()) + tools.twice(this.size); };
}
export const tools = { twice(v: d.v2f) { 'use gpu'; return v + v; } };`);
    const shape = new Shape();
    assert.deepEqual([shape.area.x, shape.grown().x, tools.twice(shape.size).x, Object.keys(shape)], [5, 4.5, 4, ['size', 'grown']]);
    assert.match(tgpu.resolve([shape.grown]), /fn unit\(\)[^]*fn half\([^]*fn twice\([^]*fn grown\(/);
  },

  async "a member of a merged namespace is found, also where the namespace's name means another thing"() {
    const { Tone } = await run(`export namespace Tone { export const gain = 20; }
export namespace Tone { export const plain = () => { 'use gpu'; return gain; }; }
export namespace Tone { const Tone = { gain: 3 }; export const hidden = () => { 'use gpu'; return d.vec2f(gain, Tone.gain); }; }`);
    assert.match(tgpu.resolve([Tone.plain, Tone.hidden]), /return 20[^]*vec2f\(20, 3\)/);
  },

  async 'what TypeGPU cannot express runs on the CPU, and is named if TypeGPU is asked'() {
    const { f } = await run("export const f = () => { 'use gpu'; switch (1) { default: return d.vec2f(1) * 2; } };");
    assert.equal(f().x, 2);
    assert.throws(() => tgpu.resolve([f]), /TypeGPU cannot compile a `switch`/);
  },

  'the deepest trees fit the stack'() {
    const bodies = [`a${' + a'.repeat(2900)}`, `a${'.copy()'.repeat(1400)}`, `b${'[0].c'.repeat(1400)} += 1`, `${'if (a) a++; else '.repeat(2900)};`];
    for (const { code } of rewrite('minified', bodies.map((body) => `const f = (a) => { 'use gpu'; ${body} };`))) {
      assert.match(code, /externals:/);
    }
  },

  async 'a minified definition is not hidden by a local in WGSL'() {
    const { main } = await run(`const inner = tgpu.fn([], d.f32)(() => 1);
const outer = tgpu.fn([d.f32], d.f32)\`(a: f32) -> f32 { return a + inner(); }\`.$uses({ inner });
export const main = () => { 'use gpu'; return inner() + outer(2); };`, 'minified');
    assert.doesNotMatch(tgpu.resolve([main]), /fn a\(|inner|outer|main/);
  },

  async 'a function in WGSL loses its names, and keeps its meaning'() {
    const source = `const Box = d.struct({ width: d.f32 });
const scaleFactor = tgpu.const(d.f32, 3);
const layout = tgpu.bindGroupLayout({ results: { storage: d.arrayOf(d.f32, 2), access: 'mutable' } }).$idx(0);
const measureBox = tgpu.fn([Box, d.arrayOf(d.f32, 2), d.f32], Box)\`(givenBox: Box, givenPair: array<f32, 2>,
    width: f32) -> Box {
  var<function> runningTotal = givenBox.width + width; // a comment
  for (var step = 0; step < 2; step++) { runningTotal += givenPair[step]; }
  { let length = length(vec2f(3, 4)); /* a /* nested */ comment */ runningTotal *= length; }
  return Box(runningTotal * scaleFactor + step(0., length(1.)) + otherKey);
}\`.$name('kept').$uses({ scaleFactor, 'otherKey': 0.5 });
export const main = tgpu.computeFn({ workgroupSize: [1] })('{ let finalBox = measureBox(Box(1), array(2, 3), 4); layout.$.results[1] = finalBox.width; }')
  .$uses({ measureBox, Box, layout });`;
    for (const mode of ['readable', 'minified']) {
      const shader = tgpu.resolve([(await run(source, mode)).main]);
      assert.deepEqual(await runShader(shader), [151.5, 151.5]);
      assert.equal(/given|running|final|scaleF|measure|comment/.test(shader), mode === 'readable', shader);
    }
  },

  async 'prebuilt libraries lose their names, and keep their shaders'() {
    const minifiedByEsbuild = join(project({ 'small.mjs': compile(readFileSync(LIBRARIES[1], 'utf8'), { minify: true }).code }), 'small.mjs');
    for (const path of [...LIBRARIES, minifiedByEsbuild]) {
      const [{ code }] = rewriteFiles('minified', [path]);
      assert.doesNotMatch(code, /__TYPEGPU_AUTONAME__|externalNames|\bname: ?"\w{3,}"(?!,alias)/, path);
      const [before, after] = await Promise.all([readFileSync(path, 'utf8'), code].map(async (text) => functionsOf(await importCode(text)).map(resolved)));
      assert(before.filter(Boolean).length >= 3, path);
      assert.deepEqual(after.map(shapeOf), before.map(shapeOf), path);
    }
  },

  async 'a library that this step has built can be compiled'() {
    const sample = cases
      .filter(([name], i) => i % 12 === 0 || /^syntax-(class|var|missing-travels)/.test(name))
      .filter(([, source]) => /^\/\/ expect: \S+, \S+$/m.test(source) && !/\/\/ (warning|says)/.test(source));
    for (const [i, { code }] of rewrite('minified', sample.map(([, source]) => source)).entries()) {
      await judgeCompiler(code, []).catch((error) => assert.fail(`${sample[i][0]}: ${error.message}`));
    }
  },
});
