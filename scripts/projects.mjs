// Finds the projects in a folder. A project is the outermost folder that has an `index` or `main` script, in itself
// or in `src`.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';

const ENTRY_FILES = ['', 'src/'].flatMap((folder) =>
  ['index', 'main'].flatMap((name) => ['ts', 'tsx', 'js', 'jsx'].map((extension) => `${folder}${name}.${extension}`)));

function findProjects(top, folder) {
  const entry = ENTRY_FILES.map((file) => join(folder, file)).find(existsSync);
  if (entry) return [{ name: relative(top, folder) || '.', entry }];
  return readdirSync(folder, { withFileTypes: true })
    .filter((child) => child.isDirectory() && child.name !== 'node_modules' && !child.name.startsWith('.'))
    .flatMap((child) => findProjects(top, join(folder, child.name)));
}

/** Each `{ name, entry }` whose name has one of `filters`, if any, and whose entry file does not match `skip`. */
export function projectsUnder(top, { filters = [], skip } = {}) {
  return findProjects(top, top)
    .filter(({ name }) => !filters.length || filters.some((text) => name.includes(text)))
    .filter(({ entry }) => !skip || !new RegExp(skip).test(readFileSync(entry, 'utf8')));
}
