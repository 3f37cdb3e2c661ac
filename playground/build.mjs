// Bundles the playground into a folder that any static server can serve, under any path:
//
//   node playground/build.mjs FOLDER [--serve PORT]
//
// It takes the compiler from dist/tercet.wasm. With --serve it stays, and bundles again whenever the page is loaded.
import { cpSync, existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { context } from 'esbuild';
import { d, std, tgpu } from 'typegpu';

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const LIBRARIES = ['@typegpu/color', '@typegpu/noise', '@typegpu/sdf'];
const LIBRARY_FILES = LIBRARIES.flatMap((name) => ['LICENSE', 'package.json', 'index.mjs'].map((file) => `${name}/${file}`));
const COPIED = {
  'index.html': 'index.html', 'logo.svg': 'logo.svg', gallery: 'gallery', 'tercet.wasm': '../dist/tercet.wasm',
  ...Object.fromEntries(LIBRARY_FILES.map((path) => [`packages/${path}`, `../node_modules/${path}`])),
};

const publicNames = (object) => Object.keys(object).filter((name) => /^[a-z]/.test(name) && !name.includes('_'));
const TYPEGPU_MEMBERS = Object.fromEntries(
  Object.entries({ d, 'd.builtin': d.builtin, std, tgpu }).map(([path, object]) => [path, publicNames(object)]));

function copyFiles(folder) {
  for (const [name, source] of Object.entries(COPIED)) cpSync(here(source), join(folder, name), { recursive: true });
}

const bundlerFor = (folder) => context({
  absWorkingDir: here('.'),
  entryPoints: ['src/main.ts', 'src/compile.worker.ts', 'src/draw.worker.ts', 'style.css'],
  entryNames: '[name]',
  outdir: folder,
  bundle: true,
  format: 'esm',
  minify: true,
  sourcemap: true,
  define: { LIBRARIES: JSON.stringify(LIBRARIES), TYPEGPU_MEMBERS: JSON.stringify(TYPEGPU_MEMBERS) },
  plugins: [{ name: 'copy', setup: (build) => build.onStart(() => copyFiles(folder)) }],
});

async function startServing(bundler, folder, wantedPort) {
  const { port } = await bundler.serve({ servedir: folder, host: '127.0.0.1', port: Number(wantedPort) });
  console.log(`The playground is at http://127.0.0.1:${port}/`);
}

try {
  const { values: { serve }, positionals } = parseArgs({ allowPositionals: true, options: { serve: { type: 'string' } } });
  if (positionals.length !== 1) throw new Error('usage: node playground/build.mjs FOLDER [--serve PORT]');
  if (!existsSync(here(COPIED['tercet.wasm']))) throw new Error('dist/tercet.wasm is missing: `make playground` builds it');
  const folder = resolve(positionals[0]);
  const bundler = await bundlerFor(folder);
  await bundler.rebuild();
  await (serve === undefined ? bundler.dispose() : startServing(bundler, folder, serve));
} catch (error) {
  console.error(`playground: ${error.message}`);
  process.exit(1);
}
