// Times the npm package beside TypeGPU on the largest program in bench/programs: the WebAssembly from a cold start, a
// whole Vite build, and the dev server after an edit. Prints the table of docs/package.md: node bench/package.mjs [RUNS]
import assert from 'node:assert/strict';
import { cpSync, readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { project } from '../tests/rig.mjs';
import { kilobytes, machine, median, printHeadings, printRow, run, times, validate } from './measure.mjs';

const PROGRAM = 'bench/programs/island';
const PROCESSES = Number(process.argv[2] ?? 7); // of each kind, taken in turns so that all meet the same noise
const WARM_ROUNDS = 5;

const root = project({
  'index.html': '<script type="module" src="page.ts"></script>',
  'page.ts': "import * as all from './index.ts'; console.log(all);",
});
cpSync(PROGRAM, root, { recursive: true });

const inNode = (...args) => JSON.parse(run([process.execPath, ...args]).stdout);
const samples = {};
const note = (name, ...values) => (samples[name] ??= []).push(...values);

/** Gives the rounds. */
function step(name, ...args) {
  const rounds = inNode('bench/package-step.mjs', ...args.toSpliced(1, 0, root));
  note(name, ...rounds.map(({ milliseconds }) => milliseconds));
  return rounds;
}

for (let i = 0; i < PROCESSES; i++) {
  const { times: [cold, ...warm], shaders } = inNode('bench/typegpu.mjs', PROGRAM, 1 + WARM_ROUNDS);
  note('their cold', cold);
  note('their warm', ...warm);
  const [{ result: ours }] = step('our cold', 'cold');
  assert.equal(ours.length, shaders.length, 'the two made different numbers of shaders');
  await validate(ours);
  step('their build', 'build', 'unplugin-typegpu');
  assert.match(step('our build', 'build', 'tercet')[0].result.join(), /@fragment fn/, 'the bundle holds no finished shader');
  const edits = step('our edit', 'edit', 'tercet');
  note('our recompiling', ...edits.map(({ compiling }) => compiling));
  assert.equal(new Set(edits.map(({ result }) => String(result))).size, edits.length, 'an edit did not reach the shader');
}

console.log(`${machine}; medians\n`);
printHeadings(['task', 'against'], ['tercet, ms', 'TypeGPU, ms', 'ratio']);
for (const [task, against, ours, theirs] of [
  ['load the WebAssembly and compile', 'TypeGPU cold', 'our cold', 'their cold'],
  ['a whole Vite build', 'with unplugin-typegpu', 'our build', 'their build'],
  ['recompiling after a one-line edit', 'TypeGPU warm', 'our recompiling', 'their warm'],
  ["that, and Vite's own work until it can send the module", 'TypeGPU warm', 'our edit', 'their warm'],
]) {
  const [time, peer] = [median(samples[ours]), median(samples[theirs])];
  printRow(task, against, time.toFixed(1), peer.toFixed(0), times(peer / time));
}
const wasm = readFileSync('dist/tercet.wasm');
console.log(`\ntercet.wasm has ${kilobytes(wasm.length)}, and ${kilobytes(gzipSync(wasm).length)} gzipped.`);
process.exit(0);
