// Trees, bindings and syntax errors. In cases.txt each line of source is followed by a line that starts with `=>` and
// gives what `syntax tree` prints. A heading names the extension of the cases below it, and `⏎` is a line break.
import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { tally } from '../rig.mjs';
import { syntaxOf } from './tool.mjs';

const path = 'tests/ts/cases.txt';
const lines = readFileSync(path, 'utf8').split('\n');
const cases = [];
let extension;
lines.forEach((line, index) => {
  if (line.startsWith('## ')) extension = line.split(' ')[1];
  if (line.startsWith('=>')) cases.push({ index, extension, text: lines[index - 1] });
});

const trees = syntaxOf('tree', cases.map((item) => [item.extension, item.text.replaceAll('⏎', '\n')]));
if (process.env.UPDATE) {
  cases.forEach(({ index }, i) => (lines[index] = `=> ${trees[i]}`));
  writeFileSync(path, lines.join('\n'));
}
const byName = new Map(cases.map(({ index }, i) => [`${path}:${index}`, [`=> ${trees[i]}`, lines[index]]]));
await tally([...byName.keys()], (name) => {
  const [actual, expected] = byName.get(name);
  assert.equal(actual, expected, actual);
});
