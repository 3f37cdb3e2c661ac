// Finds the projects in a folder. A project is the outermost folder that has an `index` or `main` script, in itself
// or in `src`. The scripts that work on such a folder share their arguments:
//
//   FOLDER [FILTER…] [--skip PATTERN] [--quiet]
//
// With FILTER, only the projects whose path has that text. --skip leaves out those whose entry file matches a regular
// expression, and --quiet prints only what went wrong.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { parseArgs } from 'node:util';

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

/** Reads the command line, with a script's `ownOptions` as for `parseArgs`. Exits on wrong usage. */
export function projectsFromArguments(ownOptions = {}) {
  const options = { skip: { type: 'string' }, quiet: { type: 'boolean' }, ...ownOptions };
  try {
    const { values, positionals: [top, ...filters] } = parseArgs({ allowPositionals: true, options });
    if (!top) throw new Error('no folder is named');
    return { ...values, top, projects: projectsUnder(top, { filters, skip: values.skip }) };
  } catch (error) {
    const flags = Object.entries(options).map(([name, { type }]) => `[--${name}${type === 'string' ? ' VALUE' : ''}]`);
    console.error(`${error.message}\nusage: node ${relative('.', process.argv[1])} FOLDER [FILTER…] ${flags.join(' ')}`);
    process.exit(2);
  }
}
