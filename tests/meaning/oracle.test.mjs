// The cases themselves: Node, with the real `typegpu`, computes what each expects. Where TypeGPU's own shader runs and
// computes something else, `check --typegpu` must say so.
// builds: optimised
import assert from 'node:assert/strict';
import { tally, tercet } from '../rig.mjs';
import { allCases, compare, prepare, runInTypegpu } from './judge.mjs';

const cases = allCases();
console.warn = () => {}; // TypeGPU warns of each implicit conversion.

async function differsInTypegpu(file, expected) {
  const results = await runInTypegpu(file, true).catch(() => expected);
  return expected.some((value, i) => !(Math.abs(results[i] - value) <= 1e-3));
}

await tally([...cases.keys()], async (name) => {
  const { file, expected, note, marked } = prepare(cases.get(name));
  if (!expected) return assert(marked('error').length + marked('error?').length > 0, 'no line is marked');
  compare(await runInTypegpu(file, note === 'as in TypeGPU'), expected);
  const { status, stderr } = tercet(['check', file, '--typegpu']);
  if (status === 0 && await differsInTypegpu(prepare(cases.get(name)).file, expected)) assert.match(stderr, /TypeGPU 0\.12 computes something else/, 'TypeGPU differs unannounced');
});
