// Times the whole `tercet build --minify` process beside TypeGPU, on each program in bench/programs, and has Dawn
// validate what both wrote. Prints the table of docs/performance.md: node bench/compile.mjs
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { cpus } from 'node:os';
import { join } from 'node:path';
import { checked, compiler, device, execute } from '../tests/rig.mjs';

const PROGRAMS = 'bench/programs';
const PROCESSES = 7; // of TypeGPU, each with one cold round
const WARM_ROUNDS = 10;
const RUNS = 30; // of tercet, before each of those processes, so that both meet the same noise

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];
const sum = (values) => values.reduce((a, b) => a + b, 0);

function run(program, args) {
  const result = execute(program, args, { timeout: 300_000 });
  assert(result.status === 0, `${program} ${args.join(' ')}: ${result.stderr}`);
  return result;
}

/** From before the fork to after the exit. A shell does the timing, since forking Node takes longer than tercet. */
function timeProcesses(command) {
  const script = `for _ in {1..${RUNS}}; do start=$EPOCHREALTIME; "$@" >/dev/null || exit; echo $start $EPOCHREALTIME; done`;
  const lines = run('env', ['LC_ALL=C', 'bash', '-c', script, 'bash', ...command]).stdout.trim().split('\n');
  return lines.map((line) => line.split(' ')).map(([start, end]) => (end - start) * 1000);
}

const peakMegabytes = (command) => run('time', ['-f', '%M', ...command]).stderr.trim().split('\n').at(-1) / 1024;

function measure(folder) {
  const command = [compiler, 'build', join(folder, 'index.ts'), '--minify'];
  const ours = { times: [], peak: peakMegabytes(command) };
  ours.shaders = JSON.parse(run(compiler, [...command.slice(1), '--json']).stdout).programs.map(({ code }) => code);
  const theirs = { cold: [], warm: [] };
  for (let i = 0; i < PROCESSES; i++) {
    ours.times.push(...timeProcesses(command));
    const { times, shaders } = JSON.parse(run(process.execPath, ['bench/typegpu.mjs', folder, 1 + WARM_ROUNDS]).stdout);
    theirs.cold.push(times[0]);
    theirs.warm.push(...times.slice(1));
    theirs.shaders = shaders;
  }
  return { ours, theirs };
}

const gpu = await device({ execute: false });
const printRow = (...cells) => console.log(`| ${cells.join(' | ')} |`);

console.log(`${cpus()[0].model}, ${cpus().length} cores, Node ${process.versions.node}; medians\n`);
const HEADINGS = ['program', 'lines', 'tercet, ms', 'peak, MB', 'TypeGPU cold, ms', 'warm, ms', 'against cold',
  'against warm', 'tercet, bytes', 'TypeGPU, bytes'];
printRow(...HEADINGS);
printRow(...HEADINGS.map((_, i) => (i ? '--:' : '---')));
for (const name of readdirSync(PROGRAMS)) {
  const folder = join(PROGRAMS, name);
  const lines = sum(readdirSync(folder).map((file) => readFileSync(join(folder, file), 'utf8').split('\n').length - 1));
  const { ours, theirs } = measure(folder);
  assert.equal(ours.shaders.length, theirs.shaders.length, `${name}: the two made different numbers of shaders`);
  for (const code of [...ours.shaders, ...theirs.shaders]) await checked(gpu, () => gpu.createShaderModule({ code }));
  const [time, cold, warm] = [ours.times, theirs.cold, theirs.warm].map(median);
  printRow(name, lines, time.toFixed(2), ours.peak.toFixed(1), cold.toFixed(0), warm.toFixed(1),
    `${(cold / time).toFixed(0)}×`, `${(warm / time).toFixed(0)}×`, ours.shaders.join('').length, theirs.shaders.join('').length);
}
process.exit(0); // Dawn would keep the process alive.
