// The parser accepts every source file in node_modules, or in the folders given, that esbuild accepts.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { extname, join } from 'node:path';
import { transformSync } from 'esbuild';
import { tally } from '../rig.mjs';
import { syntax } from './tool.mjs';

const LOADERS = { '.ts': 'ts', '.mts': 'ts', '.cts': 'ts', '.tsx': 'tsx', '.js': 'jsx', '.jsx': 'jsx', '.mjs': 'js', '.cjs': 'js' };
const BATCH = 500;

function sourcesIn(folder) {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name);
    return entry.isDirectory() ? sourcesIn(path) : entry.isFile() && LOADERS[extname(path)] ? [path] : [];
  });
}

const paths = (process.argv.length > 2 ? process.argv.slice(2) : ['node_modules']).flatMap(sourcesIn);
const verdicts = new Map();
for (let start = 0; start < paths.length; start += BATCH) {
  const batch = paths.slice(start, start + BATCH);
  syntax('check', batch).forEach((verdict, i) => verdicts.set(batch[i], verdict));
}

await tally(paths, (path) => {
  if (verdicts.get(path) === 'ok') return;
  const transform = () => transformSync(readFileSync(path), { loader: LOADERS[extname(path)], logLevel: 'silent' });
  assert.throws(transform, verdicts.get(path));
});
