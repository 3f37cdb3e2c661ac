// Runs the shaders of real packages before and after `tercet minify`: node corpus.test.mjs [FILE.wgsl…]
// A module is covered when every one of its entry points shows its work in what it writes.
import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { corpus } from '../minify/packages.mjs';
import { device, tally, tercet } from '../rig.mjs';
import { difference, isTelling, observe } from './harness.mjs';

const LEAST_COVERED = 0.8;
const COVERAGE = 'coverage';

const files = process.argv[2] ? process.argv.slice(2) : [...(await corpus()).values()].flat();
const gpu = await device();
const uncovered = new Set(files);

async function check(file) {
  const code = readFileSync(file, 'utf8');
  const { status, stdout, stderr } = tercet(['minify', file]);
  if (status !== 0) throw new Error(stderr);
  const before = await observe(gpu, code);
  const fault = difference(before, await observe(gpu, stdout, { like: code }));
  if (fault) throw new Error(fault);
  if (before.every(isTelling)) uncovered.delete(file);
}

function checkCoverage() {
  const covered = files.length - uncovered.size;
  console.log(`${covered} of ${files.length} modules covered`);
  if (process.env.VERBOSE) console.log(`not covered: ${[...uncovered].map((file) => basename(file)).join(' ')}`);
  if (covered < LEAST_COVERED * files.length) throw new Error('too few modules show their work');
}

await tally([...files, COVERAGE], (name) => (name === COVERAGE ? checkCoverage() : check(name)));
