// Formatting, gcc's warnings, JavaScript's linter, TypeScript's checker, and the length of files.
// builds: optimised
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { suite } from '../rig.mjs';
import { files, FLAGS, lint, units } from './files.mjs';

const LONGEST_FILE = 800;

const sources = files(/^(src|cli)\/.*\.(c|h|def)$/).map((file) => ({ file, text: readFileSync(file, 'utf8') }));

const assertNone = (faults) => assert(!faults.length, faults.join('; '));

await suite({
  'clang-format': () => lint('clang-format', ['--dry-run', '--Werror', ...files(/\.[ch]$/)]),
  'gcc warnings': () => lint('gcc', ['-fsyntax-only', ...FLAGS, ...units]),
  oxlint: () => lint('node_modules/.bin/oxlint', ['--deny-warnings']),
  tsc: () => lint('node_modules/.bin/tsc', ['--noEmit']),
  'tsc, for the playground': () => lint('node_modules/.bin/tsc', ['-p', 'playground']),
  'file lengths': () =>
    assertNone(sources.filter(({ text }) => text.split('\n').length > LONGEST_FILE + 1).map(({ file }) => `${file} is too long`)),
});
