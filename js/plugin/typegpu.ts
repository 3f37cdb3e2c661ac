// The app's copy of TypeGPU, and its libraries. Compiled pipelines rely on how TypeGPU works inside, so only tested
// versions get them.
import { readFileSync } from 'node:fs';
import { posix } from 'node:path';
import { disk, inPackage, withSlashes } from '../engine/node.js';

export const SUPPORTED_VERSIONS: string[] = JSON.parse(readFileSync(inPackage('../package.json'), 'utf8')).tercet.typegpu;

export interface Typegpu {
  folder: string;
  version: string;
}

/** This folder and each one above it. */
const foldersFrom = (path: string): string[] =>
  posix.dirname(path) === path ? [path] : [path, ...foldersFrom(posix.dirname(path))];

interface Manifest {
  name?: string;
  version: string;
  dependencies?: Record<string, string>;
  devDependencies?: Record<string, string>;
  peerDependencies?: Record<string, string>;
}

/** The first of these folders that holds a package, or one of this name. */
function findPackage(places: string[], name?: string): (Manifest & { folder: string }) | undefined {
  for (const place of places) {
    const text = disk.readFile(`${place}/package.json`)?.toString().trim();
    const manifest: Manifest | undefined = text && JSON.parse(text);
    if (manifest && (!name || manifest.name === name)) return { ...manifest, folder: disk.realPath(place)! };
  }
  return undefined;
}

const placesOf = (name: string, start: string) => foldersFrom(start).map((folder) => `${folder}/node_modules/${name}`);

/** The copy that holds the file that the bundler chose, or else the one that Node would find from `start`. */
export function findTypegpu(chosenFile: string | undefined, start: string): Typegpu | undefined {
  const chosen = chosenFile ? foldersFrom(posix.dirname(withSlashes(chosenFile))).slice(0, 2) : [];
  return findPackage([...chosen, ...placesOf('typegpu', start)], 'typegpu');
}

/** The names of the project's dependencies that themselves depend on TypeGPU. */
export function findLibraries(root: string): string[] {
  const project = findPackage(foldersFrom(root));
  return Object.keys({ ...project?.dependencies, ...project?.devDependencies }).filter((name) => {
    const library = findPackage(placesOf(name, root));
    return 'typegpu' in { ...library?.dependencies, ...library?.peerDependencies } && name !== 'tercet';
  });
}
