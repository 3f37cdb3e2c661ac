// Times TypeGPU on one program, in a process of its own: node bench/typegpu.mjs FOLDER ROUNDS
//
// A round is its plugin's transform of every file, plus the `tgpu.resolve` calls: the program's own, and one for each
// pipeline that it makes. Loading the packages, reading the files, stripping types and running the rest of the program
// are not counted. Prints the rounds' times and the code.
import { readdirSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { build } from 'esbuild';
import { tgpu } from 'typegpu';
import typegpuPlugin from 'unplugin-typegpu/rollup';
import { project } from '../tests/rig.mjs';

const [folder, rounds] = process.argv.slice(2);
const paths = readdirSync(folder).filter((name) => name.endsWith('.ts')).map((name) => resolve(folder, name));
const sources = paths.map((path) => [path, readFileSync(path, 'utf8')]);
const { transform } = typegpuPlugin();
let elapsed, shaders;

function timed(work) {
  const start = performance.now();
  const result = work();
  elapsed += performance.now() - start;
  return result;
}

function timedResolve(...args) {
  const code = timed(() => tgpu.resolve(...args));
  shaders.push(code);
  return code;
}

// oxlint-disable-next-line no-thenable -- without this, `await` would take it for a promise and never go on
const ANSWERS = { width: 512, height: 512, features: [], then: undefined, [Symbol.toPrimitive]: () => 0 };

/** Stands for anything in a browser that an app reads, writes, calls or constructs. */
const inert = new Proxy(function () {}, {
  get: (_, key) => (Object.hasOwn(ANSWERS, key) || typeof key === 'symbol' ? ANSWERS[key] : inert),
  set: () => true,
  apply: () => inert,
  construct: () => inert,
});
const BROWSER = ['document', 'window', 'navigator', 'requestAnimationFrame', 'ResizeObserver', 'AudioContext',
  'GPUBufferUsage', 'GPUTextureUsage', 'GPUShaderStage'];

/** A root whose pipelines are resolved as they are made, and never drawn. */
function timedInit() {
  const root = tgpu.initFromDevice({ device: inert });
  for (const method of ['createRenderPipeline', 'createComputePipeline']) {
    const create = root[method].bind(root);
    root[method] = (descriptor) => (timedResolve([create(descriptor)]), inert);
  }
  return root;
}

async function bundle(codes) {
  const outfile = join(project({}), 'bundle.mjs');
  const load = ({ path }) => (codes.has(path) ? { contents: codes.get(path), loader: 'ts' } : null);
  await build({
    entryPoints: [resolve(folder, 'index.ts')],
    outfile,
    bundle: true,
    format: 'esm',
    packages: 'external',
    logLevel: 'error',
    plugins: [{ name: 'transformed', setup: (hooks) => hooks.onLoad({ filter: /\.ts$/ }, load) }],
  });
  return pathToFileURL(outfile);
}

async function round() {
  [elapsed, shaders] = [0, []];
  const codes = new Map(sources.map(([path, text]) => {
    const code = timed(() => transform.handler.call({}, text, path))?.code ?? text;
    return [path, code.replaceAll('tgpu.resolve(', 'timedResolve(').replaceAll('tgpu.init(', 'timedInit(')];
  }));
  await import(await bundle(codes));
  return elapsed;
}

Object.assign(globalThis, { timedResolve, timedInit, fetch: async () => inert });
for (const name of BROWSER) Object.defineProperty(globalThis, name, { value: inert });
const times = [];
while (times.length < Number(rounds)) times.push(await round());
console.log(JSON.stringify({ times, shaders }));
