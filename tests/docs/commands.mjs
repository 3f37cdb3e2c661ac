// Runs a page's shell commands. One that starts with `$ ` must print the lines after it, where `…` stands for any text.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { execute } from '../rig.mjs';

// What the docs write for an argument of the reader's, and what makes a long run short.
const STAND_INS = [
  [/(?<=survey-wgsl\.mjs )FOLDER…?/, 'examples/hand'],
  [/\bFOLDER\b…?/, 'tests/docs/files/projects'],
  [/\bFILE\b(?!\.)…?/, 'lit.ts'],
  [/\bDIR\b/, 'out'],
  [/--count \d+/, '--count 1'],
  [/ --watch\b/, ''],
  [/^npx /, ''],
];

export const looksLikeCommands = (code) => /^(\$|build\/tercet|cmake|make|node|npm|npx|tercet) /.test(code) && !/^tercet \w+ [A-Z]+…? {2}/.test(code);

/** These suites are started by `make`, so running it again would not end. It must know the target, though. */
function checkMakeTarget(line) {
  const [, target = 'all'] = line.match(/^make(?: ([a-z-]+))?/);
  assert.match(readFileSync('Makefile', 'utf8'), new RegExp(`^${target}:`, 'm'), `there is no \`make ${target}\``);
}

function checkSyntax(line) {
  assert.equal(execute('bash', ['-n', '-c', line]).status, 0, `\`${line}\` is not shell`);
}

function run(desk, line, options) {
  if (/^make\b/.test(line)) return checkMakeTarget(line);
  // Installing needs the network, and tests/package does it. Benchmarks and suites are run by `make`.
  if (/^(npm|git|sudo|scripts\/setup\.sh) |\bnode (bench\/|tests\/\S*(\.test|\/run)\.mjs)/.test(line)) return checkSyntax(line);
  return desk.run(STAND_INS.reduce((text, [placeholder, value]) => text.replace(placeholder, value), line), options);
}

function assertPrints(printed, shown) {
  const pattern = shown.trim().split('…').map((piece) => piece.replaceAll(/[^\w\s]/g, '\\$&')).join('[^]*');
  if (!new RegExp(`^${pattern}$`).test(printed.trim())) assert.equal(printed.trim(), shown.trim());
}

export function runCommands(desk, code) {
  const joined = code.replaceAll('\\\n', '');
  if (!joined.startsWith('$ ')) return joined.split('\n').filter((line) => /^[^#\s]/.test(line)).forEach((line) => run(desk, line));
  for (const step of joined.split(/^\$ /m).slice(1)) {
    const [line, ...shown] = step.split('\n');
    const printed = run(desk, line, { mayFail: shown.some((text) => text.includes('error')) });
    if (printed !== undefined) assertPrints(printed, shown.join('\n'));
  }
}
