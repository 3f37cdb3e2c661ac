// Minifies real shaders from npm with tercet, TypeGPU and @vgpu/wgsl, and has Dawn validate what tercet wrote. Prints
// the sizes of docs/minify.md and the times of docs/performance.md: node bench/minify.mjs
//
// tercet's time is its whole process on one thread, reading the files and writing new ones. The others get the text in
// memory, in a process that has loaded them and run them before.
import { mkdtempSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { applyMinifyWgsl } from '../node_modules/@vgpu/wgsl/dist/runtime/minify.js';
import { minify } from '../node_modules/typegpu/minify.js';
import { corpus, PACKAGES, sizes } from '../tests/minify/packages.mjs';
import { compiler, scratch } from '../tests/rig.mjs';
import { machine, median, printHeadings, printRow, timeProcesses, times, validate } from './measure.mjs';

const ROUNDS = 15;

const packages = await corpus();
const files = [...packages.values()].flat();
const read = (file) => readFileSync(file, 'utf8');
const inputs = new Map(files.map((file) => [file, read(file)]));

/** A tool minifies every file, and gives its time and a function from a file to its output. */
const inMemory = (work) => () => {
  const start = performance.now();
  const outputs = new Map(files.map((file) => [file, work(inputs.get(file))]));
  return { time: performance.now() - start, outputOf: (file) => outputs.get(file) };
};

const COMMAND = [compiler, 'minify', '-j', '1', ...files];

const TOOLS = {
  TypeGPU: inMemory(minify),
  '@vgpu/wgsl': inMemory((code) => applyMinifyWgsl(code, true)),
  tercet() {
    const folder = mkdtempSync(join(scratch, 'minified-'));
    const [time] = timeProcesses([...COMMAND, '-o', folder], 1);
    return { time, outputOf: (file) => read(join(folder, basename(file))) };
  },
};

const results = new Map(Object.keys(TOOLS).map((name) => [name, { times: [] }]));
const printing = []; // the others write no files either
for (let round = 0; round < ROUNDS; round++) {
  printing.push(...timeProcesses(COMMAND, 1));
  for (const [name, result] of results) {
    const { time, outputOf } = TOOLS[name]();
    result.outputOf = outputOf;
    result.times.push(time);
  }
}

await validate(files.map(results.get('tercet').outputOf));

printHeadings(['package', 'minifier'], ['raw', 'gzip', 'brotli', 'raw ÷ Nagami']);
for (const [name, own] of packages) {
  for (const [tool, { outputOf }] of [['none', { outputOf: read }], ...results]) {
    const { raw, gzip, brotli } = sizes(own.map(outputOf));
    printRow(tool === 'none' ? `${name}, ${own.length} modules` : '', tool, raw, gzip, brotli, (raw / PACKAGES[name].nagami).toFixed(2));
  }
}

console.log(`\n${machine}; medians of ${ROUNDS} rounds\n`);
const [stripper, vgpu, writing] = [...results.values()].map((result) => median(result.times));
printHeadings(['minifier'], [`ms for all ${files.length} modules`, 'against @vgpu/wgsl', 'against TypeGPU']);
for (const [name, time] of [['TypeGPU', stripper], ['@vgpu/wgsl', vgpu], ['tercet, to standard output', median(printing)], ['tercet, to new files', writing]])
  printRow(name, time.toFixed(1), times(vgpu / time), times(stripper / time));
process.exit(0);
