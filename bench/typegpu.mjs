// Times TypeGPU on one program, in a process of its own: node bench/typegpu.mjs FOLDER ROUNDS
//
// A round is its plugin's transform of every file, plus the `tgpu.resolve` calls. Loading the packages, reading the
// files, stripping types and running the rest of the program are not counted. Prints the rounds' times and the code.
import { readdirSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { buildSync } from 'esbuild';
import { tgpu } from 'typegpu';
import typegpuPlugin from 'unplugin-typegpu/rollup';
import { project } from '../tests/rig.mjs';

const [folder, rounds] = process.argv.slice(2);
const sources = readdirSync(folder).map((name) => [name, readFileSync(join(folder, name), 'utf8')]);
const { transform } = typegpuPlugin();
let elapsed;

function timed(work) {
  const start = performance.now();
  const result = work();
  elapsed += performance.now() - start;
  return result;
}

globalThis.timedResolve = (...args) => timed(() => tgpu.resolve(...args));

async function round() {
  elapsed = 0;
  const transformed = project(Object.fromEntries(sources.map(([name, text]) => {
    const code = timed(() => transform.handler.call({}, text, resolve(folder, name)))?.code ?? text;
    return [name, code.replaceAll('tgpu.resolve(', 'timedResolve(')];
  })));
  const outfile = join(transformed, 'bundle.mjs');
  buildSync({ entryPoints: [join(transformed, 'index.ts')], outfile, bundle: true, format: 'esm', packages: 'external' });
  const shaders = Object.values(await import(pathToFileURL(outfile)));
  return { milliseconds: elapsed, shaders };
}

const results = [];
while (results.length < Number(rounds)) results.push(await round());
console.log(JSON.stringify({ times: results.map(({ milliseconds }) => milliseconds), shaders: results[0].shaders }));
