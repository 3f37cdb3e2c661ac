// `tercet/compiler` on the WebAssembly: its calls, its failures, and that it writes what the native build writes.
// builds: optimised
import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { build, explain, minify, unmap } from 'tercet/compiler';
import { launchChromium, serve } from '../browser.mjs';
import { DOUBLE_WGSL, kernel } from '../cli/sources.mjs';
import { allCases, prepare } from '../meaning/judge.mjs';
import { corpus } from '../minify/packages.mjs';
import { execute, project, suite, tercet } from '../rig.mjs';

assert(existsSync('dist/tercet.wasm'), 'the package has no WebAssembly: run `make package`');

// The design aims at 350 KB, which the compiler exceeds. This only keeps it from growing unnoticed.
const LARGEST_GZIPPED = 450_000;

const filesIn = (folder, pattern) => readdirSync(folder).filter((name) => pattern.test(name)).map((name) => join(folder, name));
const EXAMPLES = filesIn('examples', /\.ts$/);
const PROGRAMS = readdirSync('bench/programs').map((name) => `bench/programs/${name}/index.ts`);
const CASES = [
  ...[...allCases().values()].map((source) => prepare(source).file),
  ...['placement', 'minify'].flatMap((area) => filesIn(`tests/${area}/cases`, /\.(ts|wgsl)$/)),
];
const PUBLISHED = [...(await corpus()).values()].flat();

/** Compares every file and every message, of all the roots that these files have. */
async function matchesNative(paths, options) {
  const folder = project({});
  const flags = Object.entries(options).flatMap(([name, value]) => (value === true ? [`--${name}`] : [`--${name}`, value]));
  const native = tercet(['build', ...paths, ...flags, '-o', folder]);
  const { ok, outputs } = await build(paths, options);
  assert.equal(ok, native.status === 0);
  assert.deepEqual(outputs.map(({ name }) => name).sort(), readdirSync(folder).sort());
  assert(outputs.length > paths.length / 2, 'too few roots were compiled to show anything');
  for (const { name, text } of outputs) assert(text === readFileSync(join(folder, name), 'utf8'), `${name} differs`);
}

const SAME_BYTES = {
  'the test cases': [CASES, {}],
  'the test cases, minified': [CASES, { minify: true, map: true }],
  'the test cases as GLSL': [CASES, { target: 'glsl', host: 'c' }],
  'published WGSL': [PUBLISHED, { minify: true }],
  'the benchmarks': [PROGRAMS, { minify: true }],
  'the examples with JavaScript': [EXAMPLES, { host: 'js' }],
  'the examples for WebGL': [EXAMPLES, { target: 'glsl-es', host: 'js', minify: true, place: 'off' }],
};

await suite({
  "the end of the engine's stack is an error at a position, and the next call works"() {
    const script = `import { build } from 'tercet/compiler';
      for (const source of ${JSON.stringify([kernel('fill', `1${' + 1'.repeat(2900)}`), kernel('fill')])}) {
        const { diagnostics, programs } = await build('a.ts', { files: { 'a.ts': source } });
        console.log(programs.length, ...diagnostics.map(({ file, line, message }) => [file, line > 0, message].join()));
      }`;
    const { stdout } = execute(process.execPath, ['--stack-size=120', '--input-type=module', '-e', script]);
    assert.equal(stdout, '0 a.ts,true,this is nested too deeply for the stack that is left\n1\n');
  },

  ...Object.fromEntries(Object.entries(SAME_BYTES).map(([name, job]) => [`same bytes: ${name}`, () => matchesNative(...job)])),

  'the WebAssembly has not grown'() {
    const size = gzipSync(readFileSync('dist/tercet.wasm')).length;
    assert(size <= LARGEST_GZIPPED, `it has ${size} bytes gzipped`);
  },

  async 'files in memory come before the disk'() {
    const folder = project({ 'main.ts': kernel('fill', 'amount', "import { amount } from './amount';"), 'amount.ts': 'export const amount = 2;' });
    const codeWith = async (files) => (await build(join(folder, 'main.ts'), { files })).programs[0].code;
    assert.match(await codeWith(undefined), /result = 2/);
    assert.match(await codeWith({ [join(folder, 'amount.ts')]: 'export const amount = 3;' }), /result = 3/);
    assert.match(await codeWith((path) => (path.endsWith('amount.ts') ? Buffer.from('export const amount = 4;') : null)), /result = 4/);
  },

  async 'an error is a diagnostic at its place'() {
    const { ok, diagnostics, programs } = await build('größe.ts', { files: { './größe.ts': kernel('fill', '/* 😀 */ missing') } });
    assert.deepEqual([ok, programs], [false, []]);
    const [{ severity, file, line, column, text }] = diagnostics;
    assert.deepEqual([severity, file, line, column], ['error', 'größe.ts', 6, 30]);
    assert.match(text, /\^~+/);
    assert.match((await build('absent.ts')).diagnostics[0].message, /absent\.ts/);
  },

  async 'minify, with kept names and a map'() {
    const { ok, code, map } = await minify(DOUBLE_WGSL, { keep: ['doubled', 'Counters'], map: true, file: 'double.wgsl' });
    assert(ok && code.includes('fn doubled(') && code.includes('struct Counters') && !code.includes('amount'), code);
    assert.match((await unmap(map, `:1:${code.indexOf('return') + 1} error`)).text, /^double\.wgsl:5:/);
    assert.deepEqual((await minify('fn f( {')).diagnostics.map(({ file, line }) => [file, line]), [['input.wgsl', 1]]);
  },

  async explain() {
    const { text, programs } = await explain('examples/lit.ts');
    assert.equal(text, tercet(['explain', 'examples/lit.ts']).stdout);
    assert.equal(programs[0].values.find(({ name }) => name === 'mvp').stage, 'cpu');
  },

  async 'wrong arguments are refused'() {
    await assert.rejects(build('a.ts', { target: 'hlsl' }), /`target` takes wgsl\|glsl-es\|glsl/);
    await assert.rejects(build('a\0.ts'), /without NUL/);
    await assert.rejects(build('a.ts', { files: { 'a.ts': 1 } }), /must be a string or a Uint8Array/);
    await assert.rejects(minify(undefined), TypeError);
  },

  async 'a callback that throws spoils no later call'() {
    await assert.rejects(build('a.ts', { files: () => assert.fail('from the callback') }), /from the callback/);
    assert((await minify(DOUBLE_WGSL)).ok);
  },

  async 'in a page and in a worker'() {
    const work = `const { minify } = await import('/dist/compiler/index.js');
      const { code } = await minify(${JSON.stringify(DOUBLE_WGSL)});`;
    const pages = project({ 'index.html': '', 'page.js': `${work} export { code };`, 'worker.js': `${work} postMessage(code);` });
    const browser = await launchChromium({ webgpu: false });
    try {
      const page = await browser.newPage();
      await page.goto(await serve({ '/': pages, '/dist/': 'dist' }));
      const inWorker = () => new Promise((resolve) => (new Worker('/worker.js', { type: 'module' }).onmessage = ({ data }) => resolve(data)));
      const { code } = await minify(DOUBLE_WGSL);
      assert.deepEqual([await page.evaluate(async () => (await import('/page.js')).code), await page.evaluate(inWorker)], [code, code]);
    } finally {
      await browser.close();
    }
  },
});
