// Builds the compiler with the changes that a page shows. A change is a diff without line numbers: `--- PATH` starts
// the changes to a file, `+++ PATH` a new file, and `@@` another place in the same one.
import assert from 'node:assert/strict';
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execute, project } from '../rig.mjs';

export const isChangeToCompiler = ({ language, code }) => language === 'diff' && /^(---|\+\+\+) (src|cli|include)\//.test(code);

const without = (sign, hunk) => hunk.split('\n').filter((line) => line && line[0] !== sign).map((line) => `${line.slice(1)}\n`).join('');

function applyHunk(text, hunk, path) {
  const pieces = text.split(`\n${without('+', hunk)}`);
  assert(pieces.length === 2, `${path} has this ${pieces.length - 1} times: ${without('+', hunk).trim()}`);
  return pieces.join(`\n${without('-', hunk)}`);
}

function apply(folder, diff) {
  for (const change of diff.split(/^(?=--- |\+\+\+ )/m)) {
    const [, mark, path, body] = change.match(/^(\S+) (.*)\n([^]*)/);
    const edit = () => body.split(/^@@\n/m).reduce((text, hunk) => applyHunk(text, hunk, path), readFileSync(join(folder, path), 'utf8'));
    writeFileSync(join(folder, path), mark === '+++' ? without('-', body) : edit());
  }
}

/** Gives the command's path. */
export function buildChanged(diffs) {
  const folder = project({});
  for (const name of ['src', 'cli', 'include']) cpSync(name, join(folder, name), { recursive: true });
  for (const diff of diffs) apply(folder, diff);
  const flags = `-std=c11 -Wall -Wextra -Wno-missing-field-initializers -Werror -DTC_VERIFY -DTC_VERSION='""' -Isrc -Iinclude`;
  const command = `cc ${flags} -pipe $(find src cli -name '*.c') -lm -pthread -o tercet`;
  const { status, stderr } = execute('sh', ['-c', command], { cwd: folder, timeout: 600_000 });
  assert.equal(status, 0, stderr);
  return join(folder, 'tercet');
}
