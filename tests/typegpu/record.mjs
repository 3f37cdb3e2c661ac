// Runs an app under the real TypeGPU and its plugin, and writes what it asks of WebGPU for each pipeline as JSON:
//
//   node --enable-source-maps tests/typegpu/record.mjs ENTRY OUTPUT
//
// An app that stops early, for want of a model or a camera, still gives the pipelines that it made until then.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { build } from 'esbuild';
import { tgpu } from 'typegpu';
import typegpuPlugin from 'unplugin-typegpu/esbuild';
import { device, scratch } from '../rig.mjs';
import { anything, installBrowser } from './browser.mjs';

const [entry, output] = process.argv.slice(2);
const PATIENCE = 5000;

/** The app shares this process's TypeGPU. What is not installed, or is no script, becomes `anything`. */
const imports = {
  name: 'imports',
  setup({ onResolve, onLoad, resolve }) {
    onResolve({ filter: /^typegpu($|\/)/ }, ({ path }) => ({ path, external: true }));
    onResolve({ filter: /./ }, async ({ path, kind, resolveDir, pluginData }) => {
      if (pluginData === imports) return undefined;
      const found = await resolve(path.replace(/\?raw$/, ''), { kind, resolveDir, pluginData: imports });
      if (found.path && path.endsWith('?raw')) return { path: found.path, namespace: 'text' };
      return /\.([cm]?[jt]sx?|json)$/.test(found.path) ? { path: found.path } : { path: 'missing', namespace: 'missing' };
    });
    onLoad({ filter: /./, namespace: 'text' }, ({ path }) => ({ contents: readFileSync(path), loader: 'text' }));
    onLoad({ filter: /./, namespace: 'missing' }, () => ({ contents: 'module.exports = Object.create(missingModule)' }));
  },
};

/** The descriptor of each object that the device makes, and of the latest pipeline. */
function watchDevice(gpu) {
  const descriptors = new WeakMap();
  for (const name of ['createShaderModule', 'createBindGroupLayout', 'createPipelineLayout', 'createComputePipeline', 'createRenderPipeline']) {
    const create = gpu[name].bind(gpu);
    gpu[name] = (descriptor) => {
      const made = create(descriptor);
      descriptors.set(made, descriptor);
      return made;
    };
  }
  return descriptors;
}

function callers() {
  const frames = new Error().stack.matchAll(/(\/[^():\n]+):(\d+):\d+/g);
  return [...frames].map(([, file, line]) => ({ file: file.replace(/^\/+/, '/'), line: Number(line) }));
}

/** The pipelines made so far, on any root. A guarded one is made by `createComputePipeline` too. */
function watchRoots(root) {
  const made = [];
  const prototype = Object.getPrototypeOf(root.with(tgpu.slot(), 0));
  for (const name of ['createComputePipeline', 'createRenderPipeline']) {
    const create = prototype[name];
    prototype[name] = function (descriptor) {
      made.push({ callers: callers(), pipeline: create.call(this, descriptor) });
      return made.at(-1).pipeline;
    };
  }
  return made;
}

async function runApp(frames) {
  const outfile = join(scratch, 'app.mjs');
  await build({
    entryPoints: [entry], outfile, bundle: true, format: 'esm', sourcemap: 'inline', logLevel: 'silent',
    define: { 'import.meta.env': '{}' }, plugins: [typegpuPlugin({ exclude: /node_modules/ }), imports],
  });
  await Promise.race([import(pathToFileURL(outfile)), sleep(PATIENCE)]);
  await sleep(50);
  for (const frame of frames.splice(0)) await frame(0);
}

function describe(root, descriptors, pipeline) {
  const { compute, vertex, layout } = descriptors.get(root.unwrap(pipeline));
  const groups = descriptors.get(layout).bindGroupLayouts;
  return {
    code: descriptors.get((compute ?? vertex).module).code,
    bindings: groups.flatMap((made, group) => descriptors.get(made)?.entries.map((item) => ({ group, ...item })) ?? []),
  };
}

let stop = null;
const stopped = (error) => (stop ??= String(error?.errors?.[0]?.text ?? error?.message ?? error).replace(/\s+/g, ' ').slice(0, 300));
process.on('uncaughtException', stopped).on('unhandledRejection', stopped);
Error.stackTraceLimit = 30;
globalThis.missingModule = anything();

const gpu = await device({ execute: false });
const root = tgpu.initFromDevice({ device: gpu });
const [descriptors, made] = [watchDevice(gpu), watchRoots(root)];
await runApp(installBrowser(gpu)).catch(stopped);
const pipelines = made.flatMap(({ callers: from, pipeline }) => {
  try {
    return [{ callers: from, ...describe(root, descriptors, pipeline) }];
  } catch (error) {
    stopped(error);
    return [];
  }
});
writeFileSync(output, JSON.stringify({ pipelines, stop }));
process.exit(0);
