// Times the command on many inputs with one thread and with two, and checks that the bytes are the same and that Dawn
// accepts them: node bench/threads.mjs
import assert from 'node:assert/strict';
import { cpSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { compiler, project } from '../tests/rig.mjs';
import { machine, median, printHeadings, printRow, run, timeProcesses, validate } from './measure.mjs';

const TURNS = 7; // the two alternate, so that both meet the same noise
const RUNS = 3;

/** Two processes share nothing but the machine, so they show the most that two threads could gain on it. */
const twiceAtOnce = (command) => ['sh', '-c', '"$@" & "$@" && wait $!', 'sh', ...command];

function copiesOf(program, count) {
  const folder = project({});
  return Array.from({ length: count }, (_, i) => {
    cpSync(join('bench/programs', program), join(folder, `${i}`), { recursive: true });
    return join(folder, `${i}`, 'index.ts');
  });
}

function oneFileImporting(files) {
  const path = join(project({}), 'all.ts');
  writeFileSync(path, files.map((file) => `import ${JSON.stringify(file)};\n`).join(''));
  return path;
}

function shadersOf(files) {
  const folder = project({});
  run([compiler, 'build', ...files, '-o', folder]);
  return readdirSync(folder).filter((name) => name.endsWith('.wgsl')).map((name) => join(folder, name));
}

const islands = copiesOf('island', 16);
const CASES = {
  '`minify`, the shaders of 16 islands': ['minify', ...shadersOf(islands)],
  '`build --minify`, 16 islands': ['build', '--minify', ...islands],
  '`build --minify`, 128 flocks': ['build', '--minify', ...copiesOf('flock', 128)],
  '`build --minify`, one file that imports 16 islands': ['build', '--minify', oneFileImporting(islands)],
};

console.log(`${machine}; medians\n`);
printHeadings(['inputs'], ['`-j 1`, ms', '`-j 2`, ms', 'ratio', 'ratio of two processes']);
for (const [name, words] of Object.entries(CASES)) {
  const commands = ['1', '2'].map((threads) => [compiler, ...words, '-j', threads]);
  const [alone, shared] = commands.map((command) => run(command).stdout);
  assert.equal(shared, alone);
  await validate(new Set(alone.split(/^\/\/ .*\n/m).slice(1)));
  const timed = [...commands, twiceAtOnce(commands[0])];
  const turns = Array.from({ length: TURNS }, () => timed.map((command) => timeProcesses(command, RUNS)));
  const [one, two, pair] = timed.map((_, side) => median(turns.flatMap((turn) => turn[side])));
  printRow(name, one.toFixed(1), two.toFixed(1), ...[one / two, 2 * one / pair].map((ratio) => `${ratio.toFixed(2)}×`));
}
process.exit(0);
