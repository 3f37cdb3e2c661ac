// Every export of the installed typegpu either has a sample that compiles to a pipeline that Dawn accepts, or is listed
// with a reason in docs/typegpu.md.
// builds: optimised
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import * as typegpu from 'typegpu';
import { createPipelines } from '../pipelines.mjs';
import { device, tally, tercet } from '../rig.mjs';
import { app, kernel } from './kernels.mjs';
import { SAMPLES } from './samples.mjs';

const gpu = await device({ execute: false });
const { tgpu, d, std, common, default: _, ...rest } = typegpu;

function membersOf(object) {
  const prototype = Object.getPrototypeOf(object);
  return prototype === Object.prototype ? [] : [...Object.getOwnPropertyNames(prototype), ...membersOf(prototype)];
}

const under = (owner, names) => names.filter((name) => name !== '~unstable' && name !== 'constructor').map((name) => `${owner}.${name}`);
const exported = new Set([
  ...under('typegpu', Object.keys(rest)),
  ...Object.entries({ tgpu, "tgpu['~unstable']": tgpu['~unstable'], d, std, common }).flatMap(([owner, object]) => under(owner, Object.keys(object))),
  ...under('root', membersOf(tgpu.initFromDevice({ device: gpu }))),
]);

const table = readFileSync('docs/typegpu.md', 'utf8').match(/^## Exports that are left to TypeGPU$[^]*?(?=^## |$(?!\n))/m)[0];
const rows = [...table.matchAll(/^\| (`.*?) \| \S.* \|$/gm)];
const excused = new Set(rows.flatMap(([, names]) => [...names.matchAll(/`(.*?)`/g)].map(([, name]) => name)));

const rootName = (name) => name.replace(/\W+/g, '_');
const parts = [...SAMPLES].map(([name, sample]) => sample.whole?.(rootName(name)) ?? kernel(rootName(name), sample));
const entry = app(parts);
const { programs, diagnostics } = JSON.parse(tercet(['build', entry, '--json']).stdout);

function errorIn(name) {
  const lines = readFileSync(entry, 'utf8').split('\n');
  const line = lines.findIndex((text) => text.startsWith(`const ${rootName(name)} =`)) + 1;
  return diagnostics.find((diagnostic) => diagnostic.severity === 'error' && Math.abs(diagnostic.line - line - 1) <= 2)?.message;
}

await tally([...new Set([...exported, ...SAMPLES.keys(), ...excused])], async (name) => {
  assert.ok(exported.has(name), 'typegpu has no such export');
  assert.ok(SAMPLES.has(name) !== excused.has(name), 'needs either a sample or a row in docs/typegpu.md');
  if (excused.has(name)) return;
  const program = programs.find((candidate) => candidate.name === rootName(name));
  assert.ok(program, errorIn(name) ?? 'gave no program');
  assert.deepEqual([...program.overrides, ...program.inputs], [], 'is left to run time');
  await createPipelines(gpu, program);
});
