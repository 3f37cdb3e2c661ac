// Small apps that come by their shaders in every way that we know. Each must have the outcomes that it states, and
// compute with tercet's plugin, minified and readable, what it computes with `unplugin-typegpu`.
//
// A case exports `run(root, input)`. Its comments say `// outcomes: …` for its sites in order, `// gone: …` for words
// that the minified bundle must lack, and `// generator: needed` unless TypeGPU's can go.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import tercet from 'tercet/esbuild';
import { tgpu } from 'typegpu';
import reference from 'unplugin-typegpu/esbuild';
import { call, outputOf } from '../../dist/engine/call.js';
import { disk, nodeEngine } from '../../dist/engine/node.js';
import { checked, device, suite } from '../rig.mjs';

const INPUT = { count: 3, scale: 0.5, flag: true, mode: 'twice' };
const folder = fileURLToPath(new URL('cases/', import.meta.url));
const gpu = await device();

const sharedTypegpu = {
  name: 'shared-typegpu',
  setup: ({ onResolve }) => onResolve({ filter: /^typegpu\b/ }, ({ path }) => ({ path: import.meta.resolve(path), external: true })),
};

async function bundle(entry, plugin) {
  const options = { bundle: true, write: false, format: 'esm', target: 'es2022', logLevel: 'silent', minifyWhitespace: true };
  return (await build({ entryPoints: [entry], plugins: [plugin, sharedTypegpu], ...options })).outputFiles[0].text;
}

async function run(code) {
  const app = await import(`data:text/javascript,${encodeURIComponent(code)}`);
  let result;
  await checked(gpu, async () => (result = await app.run(tgpu.initFromDevice({ device: gpu }), INPUT)));
  return JSON.parse(JSON.stringify(result), (_, value) => (typeof value == 'number' ? +value.toFixed(4) : value));
}

async function check(name) {
  const entry = folder + name;
  const stated = (key) => readFileSync(entry, 'utf8').match(new RegExp(`^// ${key}: (.*)`, 'm'))?.[1].split(', ');
  const report = JSON.parse(outputOf(call(nodeEngine, { name: 'bundle', inputs: [entry] }, disk), 'report-json'));
  assert.deepEqual(report.pipelines.map(({ outcome }) => outcome), stated('outcomes'), JSON.stringify(report.pipelines));
  assert.equal(report.needsGenerator, Boolean(stated('generator')), 'whether the generator is needed');

  const expected = stated('result') ? JSON.parse(`[${stated('result')}]`) : await run(await bundle(entry, reference()));
  const minified = await bundle(entry, tercet({ minify: true, report: 'none' }));
  assert.deepEqual(await run(minified), expected);
  assert.deepEqual((stated('gone') ?? []).filter((word) => minified.includes(word)), []);
  assert.deepEqual(await run(await bundle(entry, tercet({ minify: false, report: 'none' }))), expected);
}

const names = readdirSync(folder).filter((name) => name.endsWith('.ts') && name.includes(process.argv[2] ?? ''));
await suite(Object.fromEntries(names.map((name) => [name, () => check(name)])));
