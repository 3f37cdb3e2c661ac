// Times the whole `tercet build --minify` process beside TypeGPU, on each program in bench/programs, and has Dawn
// validate what both wrote. Prints a table of docs/performance.md: node bench/compile.mjs [EXAMPLES]
//
// EXAMPLES is the folder apps/typegpu-docs/src/examples of TypeGPU's repository. Three of its apps are then timed too.
import assert from 'node:assert/strict';
import { cpSync, readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { compiler, project } from '../tests/rig.mjs';
import { machine, median, peakMegabytes, printHeadings, printRow, run, sum, timeProcesses, times, validate } from './measure.mjs';

const PROGRAMS = 'bench/programs';
const APPS = ['simple/triangle', 'rendering/clouds', 'rendering/jelly-switch'];
const PROCESSES = 7; // of TypeGPU, each with one cold round
const WARM_ROUNDS = 10;
const RUNS = 30; // of tercet, before each of those processes, so that both meet the same noise

/** Copies, so that both compilers find the same libraries: those of this project. */
function copiesOfApps(examples) {
  const copy = project({});
  for (const path of [...APPS, 'common']) cpSync(join(examples, path), join(copy, path), { recursive: true });
  return APPS.map((path) => join(copy, path));
}

function measure(folder) {
  const command = [compiler, 'build', join(folder, 'index.ts'), '--minify'];
  const ours = { times: [], peak: peakMegabytes(command) };
  ours.shaders = JSON.parse(run([...command, '--json']).stdout).programs.map(({ code }) => code);
  const theirs = { cold: [], warm: [] };
  for (let i = 0; i < PROCESSES; i++) {
    ours.times.push(...timeProcesses(command, RUNS));
    const result = JSON.parse(run([process.execPath, 'bench/typegpu.mjs', folder, 1 + WARM_ROUNDS]).stdout);
    theirs.cold.push(result.times[0]);
    theirs.warm.push(...result.times.slice(1));
    theirs.shaders = result.shaders;
  }
  return { ours, theirs };
}

function countLines(folder) {
  const sources = readdirSync(folder).filter((name) => name.endsWith('.ts'));
  return sum(sources.map((name) => readFileSync(join(folder, name), 'utf8').split('\n').length - 1));
}

const [examples] = process.argv.slice(2);
const folders = [...readdirSync(PROGRAMS).map((name) => join(PROGRAMS, name)), ...(examples ? copiesOfApps(examples) : [])];

console.log(`${machine}; medians\n`);
printHeadings(['program'], ['lines', 'tercet, ms', 'peak, MB', 'TypeGPU cold, ms', 'warm, ms', 'against cold',
  'against warm', 'tercet, bytes', 'TypeGPU, bytes']);
for (const folder of folders) {
  const { ours, theirs } = measure(folder);
  assert.equal(ours.shaders.length, theirs.shaders.length, `${folder}: the two made different numbers of shaders`);
  await validate([...ours.shaders, ...theirs.shaders]);
  const [time, cold, warm] = [ours.times, theirs.cold, theirs.warm].map(median);
  printRow(basename(folder), countLines(folder), time.toFixed(2), ours.peak.toFixed(1), cold.toFixed(0), warm.toFixed(1),
    times(cold / time), times(warm / time), ours.shaders.join('').length, theirs.shaders.join('').length);
}
process.exit(0);
