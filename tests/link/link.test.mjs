// Small apps that come by their shaders in every way that we know. Each must have the outcomes that it states, and
// compute with tercet's plugin, minified and readable, what it computes with `unplugin-typegpu`.
//
// A case exports `run(root, input)`. Its comments say `// outcomes: …` for its sites in order, `// gone: …` for words
// that the minified bundle must lack, and `// generator: needed` or `needed, logging` unless TypeGPU's can go.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync, realpathSync, symlinkSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import tercet from 'tercet/esbuild';
import reference from 'unplugin-typegpu/esbuild';
import { call, outputOf } from '../../dist/engine/call.js';
import { disk, nodeEngine } from '../../dist/engine/node.js';
import { project, suite } from '../rig.mjs';
import { bundle, run } from './apps.mjs';

const folder = fileURLToPath(new URL('cases/', import.meta.url));

async function check(name) {
  const entry = folder + name;
  const stated = (key) => readFileSync(entry, 'utf8').match(new RegExp(`^// ${key}: (.*)`, 'm'))?.[1].split(', ');
  const report = JSON.parse(outputOf(call(nodeEngine, { name: 'bundle', inputs: [entry] }, disk), 'report-json'));
  assert.deepEqual(report.pipelines.map(({ outcome }) => outcome), stated('outcomes'), JSON.stringify(report.pipelines));
  assert.equal(report.needsGenerator, Boolean(stated('generator')), 'whether the generator is needed');
  assert.equal(report.needsLogging, stated('generator')?.includes('logging') ?? false, 'whether logging is needed');

  const expected = stated('result') ? JSON.parse(`[${stated('result')}]`) : await run(await bundle(entry, reference()));
  const minified = await bundle(entry, tercet({ minify: true, report: 'none' }));
  assert.deepEqual(await run(minified), expected);
  assert.deepEqual((stated('gone') ?? []).filter((word) => minified.includes(word)), []);
  assert.deepEqual(await run(await bundle(entry, tercet({ minify: false, report: 'none' }))), expected);
}

// ---- What the compiler cannot see

const SHADER = `import { d, tgpu } from 'typegpu';
export const settings = { level: 2 };
export const helper = (x: number) => { 'use gpu'; return x + 1; };
export async function run(root) {
  const out = root.createMutable(d.f32);
  root.createGuardedComputePipeline(() => { 'use gpu'; out.$ = helper(BODY); }).dispatchThreads();
  return out.read();
}`;

function link(main, options, body = 'd.f32(1)') {
  const files = { 'main.ts': `export { run } from './shader.ts';\n${main}`, 'shader.ts': SHADER.replace('BODY', body), 'App.vue': '' };
  const result = call(nodeEngine, { name: 'bundle', inputs: [`${project(files)}/main.ts`], options }, disk);
  const report = JSON.parse(outputOf(result, 'report-json'));
  const hasMetadata = result.outputs.some(({ text }) => text.includes('__TYPEGPU_META__'));
  return { ...result, ...report, hasMetadata, outcome: report.pipelines[0].outcome };
}

const OPENINGS = [
  "import.meta.glob('./*.ts');",
  'import(location.hash);',
  "import './App.vue';",
  "import '@/aliased';",
  "require('./other');",
  "new Worker(new URL('./worker.ts', import.meta.url));",
];

const tests = {
  'assets leave an app closed'() {
    const { isClosed, hasMetadata } = link("import './a.css'; import url from './b.png'; import 'node:fs'; import './w?worker';");
    assert.deepEqual({ isClosed, hasMetadata }, { isClosed: true, hasMetadata: false });
  },

  "only a script's own extension has an alias read as code"() {
    const modulesWith = (name) => {
      const root = project({ 'main.ts': "import '@/other';", [name]: 'export {};' });
      const files = { ...disk, resolveImport: () => `${root}/${name}` };
      return JSON.parse(outputOf(call(nodeEngine, { name: 'bundle', inputs: [`${root}/main.ts`] }, files), 'report-json')).modules.length;
    };
    assert.deepEqual(['a.mts', 'a.jsx', 'a.fonts', 'a.ejs', 'three.js/notes'].map(modulesWith), [2, 2, 1, 1, 1]);
  },

  'an app that may have other modules keeps everything'() {
    for (const opening of OPENINGS) {
      const { isClosed, hasMetadata, outcome } = link(opening);
      assert.deepEqual({ opening, isClosed, hasMetadata, outcome }, { opening, isClosed: false, hasMetadata: true, outcome: 'compiled' });
    }
  },

  'other modules may change exported settings'() {
    assert.equal(link('', {}, 'd.f32(settings.level)').outcome, 'compiled');
    assert.equal(link(OPENINGS[0], {}, 'd.f32(settings.level)').outcome, 'typegpu');
  },

  'a GPU function that leaves the bundle keeps its metadata'() {
    const { needsGenerator, hasMetadata } = link("export { helper } from './shader.ts';");
    assert(needsGenerator && hasMetadata);
  },

  'a mistake is a warning in a build, and an error in development or under strict'() {
    const severities = [{}, { for_development: true }, { strict: true }].map((options) =>
      link('', options, 'misspelt').diagnostics.map(({ severity, line, message }) => `${severity} ${line} ${message}`));
    assert.deepEqual(severities, ['warning', 'error', 'error'].map((severity) => [`${severity} 6 \`misspelt\` is not defined`]));
  },

  'a mistake inside `cpu(…)` fails a build'() {
    const root = project({ 'main.ts': `import { cpu } from 'tercet';\n${SHADER.replace('BODY', 'cpu(misspelt)')}` });
    const { diagnostics } = call(nodeEngine, { name: 'bundle', inputs: [`${root}/main.ts`] }, disk);
    assert.deepEqual(diagnostics.map(({ severity, line }) => `${severity} ${line}`), ['error 7']);
  },

  async 'an array that has been replaced by a longer one is noticed at first use'() {
    const source = SHADER.replace('const out', "let list = [1.5, 2]; JSON.parse('[0]').forEach(() => { list = JSON.parse('[1, 2, 3]'); });\nconst out");
    const root = project({ 'main.ts': source.replace('BODY', 'd.f32(list[list.length - 1])') });
    await assert.rejects(run(await bundle(`${root}/main.ts`, tercet({ report: 'none' }))), /compiled for other values/);
  },

  async 'a negative number for an unsigned hole throws'() {
    const source = SHADER.replace('run(root)', 'run(root, { count })').replace('const out', 'const shift = -count, out');
    const root = project({ 'main.ts': source.replace('BODY', 'd.u32(out.$) + shift') });
    await assert.rejects(run(await bundle(`${root}/main.ts`, tercet({ report: 'none' }))), /needs an unsigned integer.*has -3/);
  },

  'a shader that only the app can shape is no mistake'() {
    const options = { for_development: true };
    const { diagnostics } = call(nodeEngine, { name: 'bundle', inputs: [`${folder}mixed.ts`], options }, disk);
    assert.deepEqual(diagnostics, []);
  },

  async 'data that a package has changed is noticed at first use'() {
    const root = project({
      'main.ts': "import { tune } from 'tuner'; import { settings } from './shader.ts'; export { run } from './shader.ts'; tune(settings);",
      'shader.ts': SHADER.replace('BODY', 'd.f32(settings.level)'),
      'node_modules/tuner/index.js': 'exports.tune = (object) => { object.level = 5; };',
    });
    symlinkSync(realpathSync('node_modules/typegpu'), `${root}/node_modules/typegpu`);
    const code = await bundle(`${root}/main.ts`, tercet({ report: 'none' }));
    await assert.rejects(run(code), /the pipeline at shader\.ts:6 was compiled for other values/);
  },
};

const names = readdirSync(folder).filter((name) => name.endsWith('.ts'));
await suite({ ...Object.fromEntries(names.map((name) => [name, () => check(name)])), ...tests });
