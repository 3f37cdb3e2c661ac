// Judges that GPU code computes what the same text computes in JavaScript.
//
// A case is a module that exports `f(k)`, where `k` is an i32 read from a buffer. It may create one mutable buffer of
// its own, which starts as zeros. Its comments say what must happen:
//
//   // expect: 3, 4.5                     f(1) and f(2), as Node computes them
//   // expect: 3, 4.5 as in TypeGPU       as TypeGPU's shader does, where Node cannot run the case
//   // expect: 3, 4.5 or ask for a copy   these results, or an error that suggests `.copy()`
//   // expect: refusal                    errors, on marked lines only, and a `help:` line
//   // says: TEXT                         the diagnostics contain this text
//   … // error, … // warning              this line gets one
//   … // error?                           this line is a fair place for an error
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { build } from 'esbuild';
import { checked, device, load, project, tercet } from '../rig.mjs';

const EXPECT = /^\/\/ expect: (?:refusal|(\S+, \S+)(?: (as in TypeGPU|or ask for a copy))?)$/m;
const INPUTS = [1, 2];
const TOLERANCE = 1e-3; // Absolute, because many cases pack several answers into one number's digits.

const MAIN = `import { d, tgpu } from 'typegpu';
import { f } from './case.ts';

const Call = d.struct({ k: d.i32, result: d.f32 });
const layout = tgpu.bindGroupLayout({ call: { storage: Call, access: 'mutable' } }).$idx(0);

export const main = tgpu.computeFn({ workgroupSize: [1] })(() => {
  'use gpu';
  layout.$.call.result = d.f32(f(layout.$.call.k));
});
export { f };
`;

const gpu = await device();

/** Every case by name: the files in cases/, and the examples in the language reference that have an `expect` line. */
export function allCases() {
  const folder = 'tests/meaning/cases';
  const files = readdirSync(folder).sort().map((file) => [file.slice(0, -'.ts'.length), readFileSync(join(folder, file), 'utf8')]);
  const examples = [...readFileSync('docs/language.md', 'utf8').matchAll(/^```ts\n(.*?)^```/gms)];
  return new Map([...files, ...examples.map(([, source], i) => [`language.md, example ${i + 1}`, source])]);
}

/** Reads a case, and puts it in a folder beside the entry point that calls it. */
export function prepare(source) {
  const [, results, note] = source.match(EXPECT) ?? assert.fail('no expect line');
  const marked = (mark) => source.split('\n').flatMap((line, i) => (line.endsWith(` // ${mark}`) ? [i + 1] : []));
  const says = [...source.matchAll(/^\/\/ says: (.*)$/gm)].map(([, text]) => text);
  const file = join(project({ 'case.ts': source, 'main.ts': MAIN }), 'main.ts');
  return { file, expected: results?.split(', ').map(Number), note, marked, says };
}

export function compare(actual, expected) {
  const agrees = expected.every((value, i) => Math.abs(actual[i] - value) <= TOLERANCE);
  assert(agrees, `got ${actual.join(', ')}, expected ${expected.join(', ')}`);
}

/** Runs the shader once, with the call in group 0 and the case's own buffer in group 1. */
async function dispatch(pipeline, k) {
  const { STORAGE, COPY_SRC, COPY_DST, MAP_READ } = GPUBufferUsage;
  const call = gpu.createBuffer({ size: 8, usage: STORAGE | COPY_SRC | COPY_DST });
  const own = gpu.createBuffer({ size: 1024, usage: STORAGE });
  const result = gpu.createBuffer({ size: 4, usage: MAP_READ | COPY_DST });
  gpu.queue.writeBuffer(call, 0, Int32Array.of(k));
  gpu.queue.writeBuffer(call, 4, Float32Array.of(NaN));

  const encoder = gpu.createCommandEncoder();
  const pass = encoder.beginComputePass();
  pass.setPipeline(pipeline);
  [call, own].forEach((buffer, group) => {
    const entries = [{ binding: 0, resource: { buffer } }];
    pass.setBindGroup(group, gpu.createBindGroup({ layout: pipeline.getBindGroupLayout(group), entries }));
  });
  pass.dispatchWorkgroups(1);
  pass.end();
  encoder.copyBufferToBuffer(call, 4, result, 0, 4);
  gpu.queue.submit([encoder.finish()]);
  await result.mapAsync(GPUMapMode.READ);
  return new Float32Array(result.getMappedRange())[0];
}

export function runShader(code) {
  const watchdog = setTimeout(() => {
    console.log(`FAIL this shader does not end, and nothing can run after it:\n${code}`);
    process.exit(1);
  }, 60_000);
  return checked(gpu, () => {
    const group = gpu.createBindGroupLayout({
      entries: [{ binding: 0, visibility: GPUShaderStage.COMPUTE, buffer: { type: 'storage' } }],
    });
    const pipeline = gpu.createComputePipeline({
      layout: gpu.createPipelineLayout({ bindGroupLayouts: [group, group] }),
      compute: { module: gpu.createShaderModule({ code }) },
    });
    return Promise.all(INPUTS.map((k) => dispatch(pipeline, k)));
  }).finally(() => clearTimeout(watchdog));
}

/** The lines of the case that these diagnostics of one severity point to. */
export const linesOf = (stderr, severity) =>
  [...stderr.matchAll(new RegExp(`case\\.ts:(\\d+):\\d+: ${severity}: `, 'g'))].map((match) => Number(match[1]));

/** Gives the shader, or nothing if the case is rightly refused. */
export async function judgeCompiler(source, flags) {
  const { file, expected, note, marked, says } = prepare(source);
  const { status, stdout, stderr } = tercet(['build', file, '--entry', 'main', ...flags]);
  const refused = status === 1 && linesOf(stderr, 'error').length > 0;

  assert(status === 0 || refused, `exit status ${status}: ${stderr}`);
  assert(expected || refused, 'compiled, but must be refused');
  if (refused && note === 'or ask for a copy' && stderr.includes('.copy()')) return undefined;
  assert(!expected || !refused, `refused: ${stderr}`);
  for (const severity of ['error', 'warning']) {
    const reported = linesOf(stderr, severity);
    const allowed = [...marked(severity), ...marked(`${severity}?`)];
    assert.deepEqual(marked(severity).filter((line) => !reported.includes(line)), [], `no ${severity} on a marked line: ${stderr}`);
    assert.deepEqual(reported.filter((line) => !allowed.includes(line)), [], `${severity} on a line that is not marked: ${stderr}`);
  }
  for (const text of says) assert(stderr.includes(text), `does not say "${text}": ${stderr}`);
  if (refused) assert.match(stderr, /^\s*help: /m);
  else compare(await runShader(stdout), expected);
  return refused ? undefined : stdout;
}

/** Bundles a case with TypeGPU's plugin or, where that rejects the syntax, as plain TypeScript. */
async function bundle(file) {
  const { default: typegpuPlugin } = await load('unplugin-typegpu/esbuild');
  const outfile = `${file}.mjs`;
  const plain = { entryPoints: [file], outfile, bundle: true, format: 'esm', packages: 'external', logLevel: 'silent' };
  await build({ ...plain, plugins: [typegpuPlugin()] }).catch(() => build(plain));
  return pathToFileURL(outfile);
}

/** Loads `typegpu`, with what the cases need and Node lacks: `navigator.gpu` and `.copy()`. */
async function loadTypegpu() {
  const { std, tgpu } = await load('typegpu');
  const { create } = await load('webgpu');
  globalThis.navigator ??= {};
  navigator.gpu ??= create(['backend=null']);
  // oxlint-disable-next-line no-extend-native -- every kind of object has the method
  Object.defineProperty(Object.prototype, 'copy', { value() { return std.copy(this); }, writable: true });
  return tgpu;
}

/** What Node computes for a prepared case or, with `asShader`, what TypeGPU's shader does. */
export async function runInTypegpu(file, asShader) {
  const [url, tgpu] = [await bundle(file), await loadTypegpu()];
  // One module for each input, or what f(1) wrote to a private variable would still be there for f(2).
  const modules = await Promise.all(INPUTS.map((k) => import(`${url}?k=${k}`)));
  if (asShader) return runShader(tgpu.resolve([modules[0].main]));
  return INPUTS.map((k, i) => tgpu['~unstable'].simulate(() => modules[i].f(k)).value);
}
