// Real shaders from npm, as files. They are extracted once, with @babel/parser, into node_modules/.cache.
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { brotliCompressSync, gzipSync } from 'node:zlib';
import { checked, device, load, scratch } from '../rig.mjs';

/** `nagami` is the raw size that Nagami 2026.7.1 reaches. */
export const PACKAGES = {
  chartgpu: { nagami: 32_714, only: /-(PeVXLH63|DiSMwlog)\.js$/ }, // the two chunks in use; the rest are stale builds
  '@next2d/webgpu': { nagami: 9_012 },
  'anime4k-webgpu': { nagami: 220_253, every: 10 }, // 285 near-identical networks
};
const STAGE = /@(vertex|fragment|compute)\b/;

const installed = join(scratch, 'node_modules');
const cache = join(installed, '.cache', 'tercet-corpus');
const read = (file) => readFileSync(file, 'utf8');

/** The string literals under a syntax node, and its template literals that have no holes. */
function* strings(node) {
  if (node?.type === 'StringLiteral') yield node.value;
  else if (node?.type === 'TemplateLiteral' && !node.expressions.length) yield node.quasis[0].value.cooked;
  else if (node && typeof node === 'object') for (const child of Object.values(node)) yield* strings(child);
}

/** A package's distinct WGSL modules that have an entry point and compile, in source order. */
async function extract(root, { only = /\.(wgsl|[cm]?js)$/, every = 1 } = {}) {
  const { parse } = await load('@babel/parser');
  const gpu = await device({ execute: false });
  const compile = (code) => checked(gpu, () => gpu.createShaderModule({ code }));
  const candidates = new Set();
  for (const file of readdirSync(root, { recursive: true }).sort()) {
    if (!only.test(file) || file.includes('node_modules')) continue;
    const text = read(join(root, file));
    if (!STAGE.test(text)) continue;
    const texts = file.endsWith('.wgsl') ? [text] : strings(parse(text, { sourceType: 'unambiguous' }).program);
    for (const code of texts) if (STAGE.test(code)) candidates.add(code);
  }
  const modules = [];
  for (const code of candidates) await compile(code).then(() => modules.push(code), () => {});
  if (!modules.length) throw new Error(`no WGSL modules in ${root}`);
  return modules.filter((_, i) => i % every === 0);
}

/** The files that hold a package's modules, extracted on first use. */
async function filesOf(name) {
  const root = join(installed, name);
  const label = `${name.replace('/', '+')}@${JSON.parse(read(join(root, 'package.json'))).version}`;
  const folder = join(cache, label);
  if (!existsSync(folder)) {
    const modules = await extract(root, PACKAGES[name]);
    mkdirSync(cache, { recursive: true });
    const partial = mkdtempSync(`${folder}.partial-`);
    modules.forEach((code, i) => writeFileSync(join(partial, `${label}-${String(i).padStart(3, '0')}.wgsl`), code));
    renameSync(partial, folder);
  }
  return readdirSync(folder).sort().map((file) => join(folder, file));
}

/** From each package's name to its files. */
export async function corpus() {
  const packages = new Map();
  for (const name of Object.keys(PACKAGES)) packages.set(name, await filesOf(name));
  return packages;
}

/** In bytes. The texts are compressed together, as in a bundle. */
export function sizes(texts) {
  const bytes = Buffer.from(texts.join(''));
  return { raw: bytes.length, gzip: gzipSync(bytes, { level: 9 }).length, brotli: brotliCompressSync(bytes).length };
}
