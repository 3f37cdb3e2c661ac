// What the WGSL suites share: the compiler's and Dawn's opinions of many modules at once.
import { readFileSync } from 'node:fs';
import { checked, project, tercet } from '../rig.mjs';

/** Dawn's error for a module, or null. */
export const dawnError = (gpu, code) =>
  checked(gpu, () => gpu.createShaderModule({ code })).then(() => null, (error) => error.message);

/** Minifies the modules in one run. Gives `{ output }` or `{ error: { line, column, message } }` for each. */
export function minifyAll(modules) {
  const names = modules.map((_, i) => `${i}.wgsl`);
  const cwd = project(Object.fromEntries(names.map((name, i) => [name, modules[i]])));
  const { status, stdout, stderr } = tercet(['build', '--minify', '--json', ...names], { cwd, timeout: 120_000 });
  if (status !== 0 && status !== 1) throw new Error(`exit status ${status}: ${stderr.slice(-2000)}`);
  const { programs, diagnostics } = JSON.parse(stdout);
  const outputs = new Map(programs.map(({ file, code }) => [file, code]));
  const errors = new Map(diagnostics.filter(({ severity }) => severity === 'error').map((error) => [error.file, error]));
  return names.map((name, i) => {
    if (errors.has(name) === outputs.has(name)) throw new Error(`either an output or an error is due for\n${modules[i]}`);
    return { output: outputs.get(name), error: errors.get(name) };
  });
}

/** Throws unless Dawn and the compiler agree on whether the module is valid, and Dawn accepts the output. */
export async function checkAgreement(gpu, code, { output, error }) {
  const theirs = await dawnError(gpu, code);
  if (theirs && !error) throw new Error(`accepted, but Dawn says ${theirs}\n${code}`);
  if (error && !theirs) throw new Error(`Dawn accepts it, but: ${error.message}\n${code}`);
  const broken = output && (await dawnError(gpu, output));
  if (broken) throw new Error(`the output is invalid: ${broken}\n${code}\n${output}`);
}

/** A seeded source of choices. */
export function chooser(seed) {
  let state = seed;
  const below = (limit) => ((state = (Math.imul(state, 1103515245) + 12345) >>> 0) >>> 8) % limit;
  return { below, pick: (list) => list[below(list.length)] };
}

const PRELUDE = `enable f16, subgroups;
struct S { a: i32, v: vec3f }
@group(0) @binding(0) var<storage, read_write> out: array<i32>;
@group(0) @binding(1) var<uniform> u: S;
@group(0) @binding(2) var tex: texture_2d<f32>;
@group(0) @binding(3) var samp: sampler;
var<workgroup> counter: atomic<u32>;
var<private> g: i32;
override size = 4;
fn test(i: i32, x: f32, v: vec4f, c: bool) `;

/** The lines of a file in cases/, each a module. One that starts with a brace is a function's body, after PRELUDE. */
export function readCases(name) {
  const lines = readFileSync(new URL(`cases/${name}.txt`, import.meta.url), 'utf8').split('\n');
  return lines.filter((line) => line && !line.startsWith('#')).map((line) => {
    const [text, message] = line.split(/\s+=> /);
    return { text, message, code: text.startsWith('{') ? PRELUDE + text : text };
  });
}
