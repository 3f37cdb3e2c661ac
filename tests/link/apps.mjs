// Bundles an app that exports `run(root, input)`, and runs it on Dawn.
import { build } from 'esbuild';
import { tgpu } from 'typegpu';
import { checked, device } from '../rig.mjs';

const INPUT = { count: 3, scale: 0.5, flag: true, mode: 'twice' };
const gpu = await device();

const sharedTypegpu = {
  name: 'shared-typegpu',
  setup: ({ onResolve }) => onResolve({ filter: /^typegpu\b/ }, ({ path }) => ({ path: import.meta.resolve(path), external: true })),
};

export async function bundle(entry, plugin) {
  const options = { bundle: true, write: false, format: 'esm', target: 'es2022', logLevel: 'silent', minifyWhitespace: true };
  return (await build({ entryPoints: [entry], plugins: [plugin, sharedTypegpu], ...options })).outputFiles[0].text;
}

export async function run(code) {
  const app = await import(`data:text/javascript,${encodeURIComponent(code)}`);
  let result;
  await checked(gpu, async () => (result = await app.run(tgpu.initFromDevice({ device: gpu }), INPUT)));
  return JSON.parse(JSON.stringify(result), (_, value) => (typeof value == 'number' ? +value.toFixed(4) : value));
}
