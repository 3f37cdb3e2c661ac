// Times the TypeScript parser beside oxc-transform, one call a file, and tells how much of a small build is the start
// of the process: node bench/parse.mjs [FOLDER…]
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { transformSync } from 'oxc-transform';
import { compiler } from '../tests/rig.mjs';
import { machine, median, printHeadings, printRow, run, sum, timeProcesses, times } from './measure.mjs';

const FOLDERS = ['bench/programs', 'node_modules/typegpu', ...process.argv.slice(2)];
const TURNS = 5; // the two alternate, so that both meet the same noise
const ROUNDS = 3;

run(['cmake', '--build', dirname(compiler), '--target', 'parse-bench']);
const parser = join(dirname(compiler), 'parse-bench');

const sourcesIn = (folder) => readdirSync(folder, { recursive: true })
  .filter((name) => /(?<!\.d)\.[jt]sx?$/.test(name) && !name.includes('node_modules'))
  .map((name) => ({ path: join(folder, name), text: readFileSync(join(folder, name), 'utf8') }));

function timeOxc(sources) {
  const start = performance.now();
  for (const { path, text } of sources) assert(!transformSync(path, text).errors.length, path);
  return performance.now() - start;
}

console.log(`${machine}; medians\n`);
printHeadings(['sources'], ['files', 'KB', 'tercet, MB/s', 'oxc-transform, MB/s', 'ratio']);
for (const folder of FOLDERS) {
  const sources = sourcesIn(folder);
  const ours = [], theirs = [];
  for (let turn = 0; turn < TURNS; turn++) {
    ours.push(...run([parser, ROUNDS, ...sources.map(({ path }) => path)]).stdout.trim().split('\n').map(Number));
    for (let round = 0; round < ROUNDS; round++) theirs.push(timeOxc(sources));
  }
  const kilobytes = sum(sources.map(({ text }) => Buffer.byteLength(text))) / 1000;
  const [ourSpeed, theirSpeed] = [ours, theirs].map((rounds) => kilobytes / median(rounds));
  printRow(folder, sources.length, Math.round(kilobytes), ourSpeed.toFixed(0), theirSpeed.toFixed(1), times(ourSpeed / theirSpeed));
}

const start = [], build = [];
for (let turn = 0; turn < TURNS; turn++) {
  start.push(...timeProcesses([compiler, '--version'], 40));
  build.push(...timeProcesses([compiler, 'build', 'bench/programs/gradient/index.ts', '--minify'], 40));
}
console.log(`\n\`tercet --version\` takes ${median(start).toFixed(2)} ms from fork to exit: ` +
  `${(100 * median(start) / median(build)).toFixed(0)}% of the ${median(build).toFixed(2)} ms that \`gradient\` takes.`);
