// Formatting, gcc's warnings, JavaScript's linter, and the rules of docs/architecture.md that a script can check.
// builds: optimised
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { suite } from '../rig.mjs';
import { files, FLAGS, lint, units } from './files.mjs';

const LONGEST_FILE = 800;

// What each folder may include, beside its own headers.
const LAYERS = {
  'src/base': [],
  'src/ir': ['base'],
  'src/ts': ['base'],
  'src/wgsl': ['base', 'ir'],
  'src/eval': ['base', 'ir', 'ts', 'wgsl'],
  'src/stage': ['base', 'ir'],
  'src/opt': ['base', 'ir'],
  'src/emit': ['base', 'ir'],
  'src/bundle': ['base', 'ir', 'ts', 'eval', 'emit'],
  'src/driver': ['base', 'ir', 'ts', 'wgsl', 'eval', 'stage', 'opt', 'emit', 'bundle', 'tercet.h'],
  cli: ['tercet.h'],
};

const sources = files(/^(src|cli)\/.*\.(c|h|def)$/).map((file) => ({ file, text: readFileSync(file, 'utf8') }));

function forbiddenIncludes({ file, text }) {
  const folder = file.match(/^(src\/)?[^/]*/)[0];
  assert(LAYERS[folder], `${folder} is not in the table of layers`);
  const isOwn = (header) => (folder === 'cli' ? !header.includes('/') : `src/${header}`.startsWith(`${folder}/`));
  return [...text.matchAll(/^#include "(.*)"/gm)]
    .filter(([, header]) => header.includes('..') || !(isOwn(header) || LAYERS[folder].includes(header.split('/')[0])))
    .map(([, header]) => `${file} includes ${header}`);
}

const assertNone = (faults) => assert(!faults.length, faults.join('; '));

await suite({
  'clang-format': () => lint('clang-format', ['--dry-run', '--Werror', ...files(/\.[ch]$/)]),
  'gcc warnings': () => lint('gcc', ['-fsyntax-only', ...FLAGS, ...units]),
  oxlint: () => lint('node_modules/.bin/oxlint', ['--deny-warnings']),
  tsc: () => lint('node_modules/.bin/tsc', ['--noEmit']),
  layers: () => assertNone(sources.flatMap(forbiddenIncludes)),
  'file lengths': () =>
    assertNone(sources.filter(({ text }) => text.split('\n').length > LONGEST_FILE + 1).map(({ file }) => `${file} is too long`)),
});
