// Runs syntax.c.
import assert from 'node:assert/strict';
import { execute, project, tool } from '../rig.mjs';

/** The tool's line for each path. It runs with 1 MB of stack, or 4 MB for the sanitizers' larger frames. */
export function syntax(mode, paths, cwd) {
  const stack = /check/.test(tool('syntax')) ? 4096 : 1024;
  const run = execute('sh', ['-c', `ulimit -s ${stack}; exec "$@"`, 'sh', tool('syntax'), mode, ...paths], { cwd });
  assert.equal(run.status, 0, run.stderr);
  return run.stdout.split('\n').slice(0, -1).map((line) => line.trim());
}

/** The tool's line for each `[extension, text]`, from one run. */
export function syntaxOf(mode, sources) {
  const files = Object.fromEntries(sources.map(([extension, text], i) => [`${i}.${extension}`, text]));
  return syntax(mode, Object.keys(files), project(files));
}
