// The files that the linters read.
import { existsSync, readdirSync } from 'node:fs';
import { execute } from '../rig.mjs';

const under = (folder) => (existsSync(folder) ? readdirSync(folder, { recursive: true }).map((f) => `${folder}/${f}`) : []);

/** The project's files whose paths match. */
export const files = (pattern) =>
  ['src', 'cli', 'include', 'tests', 'examples', 'bench', 'js', 'playground'].flatMap(under).filter((file) => pattern.test(file)).sort();

/** The C that compiles without a generated header. */
export const units = files(/^((src|cli|js)\/.*|tests\/[^/]*\/[^/]*)\.c$/);
export const FLAGS = [
  '-std=c11', '-Wall', '-Wextra', '-Wno-missing-field-initializers', '-Werror', '-DTC_VERIFY', '-DTC_VERSION=""',
  '-Iinclude', '-Isrc', '-Icli', '-Itests', '-isystem', 'node_modules/node-api-headers/include',
];

/** Runs a linter, and shows all that it says if it objects. */
export function lint(program, args, options) {
  const { status, stdout, stderr } = execute(program, args, { timeout: 900_000, ...options });
  if (status === 0) return;
  console.log((stdout + stderr).replace(/^\d+ warnings? generated\.\n/gm, ''));
  throw new Error(`exit status ${status}`);
}
