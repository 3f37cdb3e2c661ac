// The meaning cases, as GLSL 4.50 compute shaders on Mesa, give JavaScript's results too.
import assert from 'node:assert/strict';
import { allCases, compare, prepare } from '../meaning/judge.mjs';
import { tally, tercet } from '../rig.mjs';
import { FORMS, runOnOpenGL } from './opengl.mjs';

const NOT_A_NUMBER = 0x7fc00000;
const INPUTS = [1, 2];

function compile(file, flags) {
  const { stdout, stderr } = tercet(['build', file, '--entry', 'main', '--target', 'glsl', '--json', ...flags]);
  return { program: stdout && JSON.parse(stdout).programs[0], stderr };
}

const runs = new Map();
for (const [name, source] of allCases()) {
  const { file, expected, note } = prepare(source);
  for (const [form, flags] of Object.entries(FORMS)) if (expected) runs.set(`${name}, ${form}`, { expected, note, ...compile(file, flags) });
}

const compiled = [...runs.values()].filter(({ program }) => program);
const job = (program, k) => ({ program, contents: ({ group }) => (group ? new Int32Array(256) : Int32Array.of(k, NOT_A_NUMBER)) });
const outputs = runOnOpenGL('glsl', compiled.flatMap(({ program }) => INPUTS.map((k) => job(program, k))));
for (const run of compiled) run.outputs = outputs.splice(0, INPUTS.length);

await tally([...runs.keys()], (name) => {
  const { program, stderr, expected, note, outputs: results } = runs.get(name);
  if (!program) return assert((note === 'or ask for a copy' && stderr.includes('.copy()')) || stderr.includes('has no `f16`'), stderr);
  for (const words of results) assert(Array.isArray(words), words);
  return compare(results.map((words) => new Float32Array(Uint32Array.from(words).buffer)[1]), expected);
});
