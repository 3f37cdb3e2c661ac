// Compiles a small project and gives its manifest, after Dawn has made each of its pipelines.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { createPipelines } from '../pipelines.mjs';
import { device, project, tercet } from '../rig.mjs';

const gpu = await device({ execute: false });

export const HEADER = `import { common, d, std, tgpu } from 'typegpu';
const root = await tgpu.init();
const out = root.createMutable(d.f32);
`;

/** `files` is the text of main.ts after HEADER, or `{ path: text }`. */
export async function compile(files, ...flags) {
  const folder = project(typeof files === 'string' ? { 'main.ts': HEADER + files } : files);
  const main = typeof files === 'string' ? 'main.ts' : Object.keys(files)[0];
  const { status, stdout, stderr } = tercet(['build', join(folder, main), '--json', ...flags]);
  assert(status === 0 || status === 1, `exit status ${status}: ${stderr}`);
  const { programs, diagnostics } = JSON.parse(stdout);
  for (const program of programs) await createPipelines(gpu, program);
  const errors = diagnostics.filter(({ severity }) => severity === 'error');
  assert.equal(status, errors.length ? 1 : 0);
  return { programs, errors, stderr };
}

/** The programs of a project that has no errors. */
export async function programsOf(files, ...flags) {
  const { programs, errors, stderr } = await compile(files, ...flags);
  assert.equal(errors.length, 0, stderr);
  return programs;
}

/** The number that each program stores in `out`, in order. */
export const storedBy = (programs) => programs.map(({ code }) => Number(code.match(/\bout = (-?[\d.]+);/)?.[1]));
