// What the benchmarks share: timing whole processes, Dawn's verdict, and Markdown tables.
import assert from 'node:assert/strict';
import { cpus } from 'node:os';
import { checked, device, execute } from '../tests/rig.mjs';

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];
export const sum = (values) => values.reduce((a, b) => a + b, 0);

export const machine = `${cpus()[0].model.trim()}, ${cpus().length} cores, Node ${process.versions.node}`;

/** Runs `[program, ...arguments]`, which must succeed. */
export function run([program, ...args], options) {
  const result = execute(program, args, { timeout: 300_000, ...options });
  assert(result.status === 0, `${program} ${args.join(' ').slice(0, 200)}: ${result.stderr}`);
  return result;
}

/**
 * The milliseconds of each run, from before the fork to after the exit. A shell does the timing, since forking Node
 * takes longer than tercet.
 */
export function timeProcesses(command, runs) {
  const script = `for _ in {1..${runs}}; do start=$EPOCHREALTIME; "$@" >/dev/null || exit; echo $start $EPOCHREALTIME; done`;
  const lines = run(['env', 'LC_ALL=C', 'bash', '-c', script, 'bash', ...command]).stdout.trim().split('\n');
  return lines.map((line) => line.split(' ')).map(([start, end]) => (end - start) * 1000);
}

/** The most memory that the process has resident. */
export const peakMegabytes = (command) => run(['time', '-f', '%M', ...command]).stderr.trim().split('\n').at(-1) / 1024;

let gpu;

/** Throws unless Dawn accepts every WGSL module. Dawn keeps the process alive, so end with `process.exit`. */
export async function validate(modules) {
  gpu ??= await device({ execute: false });
  for (const code of modules) await checked(gpu, () => gpu.createShaderModule({ code }));
}

export const printRow = (...cells) => console.log(`| ${cells.map((cell) => cell.toLocaleString('en')).join(' | ')} |`);

/** Starts a table whose first columns hold `words`, and whose others hold `numbers`. */
export function printHeadings(words, numbers) {
  printRow(...words, ...numbers);
  printRow(...words.map(() => '---'), ...numbers.map(() => '--:'));
}

export const kilobytes = (bytes) => `${(bytes / 1000).toFixed(1)} KB`;

/** A ratio, such as `7.5×` or `120×`. */
export const times = (ratio) => `${ratio.toFixed(ratio < 20 ? 1 : 0)}×`;
