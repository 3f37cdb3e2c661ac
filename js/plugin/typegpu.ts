// The app's copy of TypeGPU. Compiled pipelines rely on how it works inside, so only tested versions get them.
import { readFileSync } from 'node:fs';
import { posix } from 'node:path';
import { disk, inPackage } from '../engine/node.js';

export const SUPPORTED_VERSIONS: string[] = JSON.parse(readFileSync(inPackage('../package.json'), 'utf8')).tercet.typegpu;

export interface Typegpu {
  folder: string;
  version: string;
}

function* foldersFrom(path: string): Generator<string> {
  for (let last; path !== last; last = path, path = posix.dirname(path)) yield path;
}

function typegpuIn(place: string): Typegpu | undefined {
  const folder = disk.realPath(place);
  const manifest = folder && disk.readFile(`${folder}/package.json`);
  if (!manifest) return undefined;
  const { name, version } = JSON.parse(manifest.toString());
  return name === 'typegpu' ? { folder, version } : undefined;
}

/** The copy that holds the file that the bundler chose, or else the one that Node would find from `start`. */
export function findTypegpu(chosenFile: string | undefined, start: string): Typegpu | undefined {
  const places = chosenFile ? [...foldersFrom(posix.dirname(chosenFile))].slice(0, 2) : [];
  for (const folder of foldersFrom(start)) places.push(`${folder}/node_modules/typegpu`);
  for (const place of places) {
    const found = typegpuIn(place);
    if (found) return found;
  }
  return undefined;
}
