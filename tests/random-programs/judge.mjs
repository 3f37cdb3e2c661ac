// Runs programs in Node and on Dawn, and says how each fared. The programs of a batch share one shader, and a dispatch
// picks one of them.
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { checked, device, load, project, tercet } from '../rig.mjs';
import { WORLD, WORLD_NAMES, wordsOf } from './world.mjs';

export const BATCH = 3; // The software renderer's compile time grows faster than the shader.
const INPUTS = [1, 2, 3];
const REGION = 256; // bytes between the bindings of two dispatches
const RESULT_WORD = 2;

const gpu = await device();
const { d, std, tgpu } = await load('typegpu');
const root = tgpu.initFromDevice({ device: gpu });

// The language has `.copy()`, and TypeGPU's objects do not.
Object.defineProperty(Object.prototype, 'copy', { value() { return std.copy(this); }, writable: true });

/** For each input, the trace and then the buffer. */
function runInNode(text) {
  const start = new Function('d', 'std', 'tgpu', 'root', 'k', `${WORLD}${text}return [run(f, k), store.$];`);
  return INPUTS.map((k) => {
    const [trace, store] = tgpu['~unstable'].simulate(() => start(d, std, tgpu, root, k)).value;
    return [trace, ...wordsOf(store)];
  });
}

const IMPORTS = "import { d, std, tgpu } from 'typegpu';\n";
const WORLD_IMPORTS = `${IMPORTS}import { ${WORLD_NAMES} } from './world.ts';\n`;

const mainOf = (texts) => `${WORLD_IMPORTS}
${texts.map((_, i) => `import { f as f${i} } from './program${i}.ts';\n`).join('')}
const Call = d.struct({ program: d.i32, k: d.i32, result: d.i32 });
const layout = tgpu.bindGroupLayout({ call: { storage: Call, access: 'mutable' } }).$idx(0);

export const main = tgpu.computeFn({ workgroupSize: [1] })(() => {
  'use gpu';
  const call = layout.$.call;
  switch (call.program) {
${texts.map((_, i) => `    case ${i}: call.result = run(f${i}, call.k); break;\n`).join('')}  }
});
`;

const filesOf = (texts) => ({
  'world.ts': `${IMPORTS}const root = await tgpu.init();\n${WORLD}export { ${WORLD_NAMES} };\n`,
  'main.ts': mainOf(texts),
  ...Object.fromEntries(texts.map((text, i) => [`program${i}.ts`, `${WORLD_IMPORTS}${text}export { f };\n`])),
});

class Failure extends Error {
  constructor(kind, message) {
    super(message);
    this.kind = kind;
  }
}

function compile(args, folder) {
  const { status, stdout, stderr } = tercet(args, { cwd: folder });
  if (status === 0) return stdout;
  throw new Failure(status === 1 ? 'error' : 'crash', stderr.slice(Math.max(0, stderr.search(/^.*error: /m))));
}

const BUILD = ['build', 'main.ts', '--entry', 'main'];

/** The ways from a folder of sources to a shader. */
const FORMS = {
  readable: (folder) => compile(BUILD, folder),
  minified: (folder) => compile([...BUILD, '--minify'], folder),
  reread(folder) {
    writeFileSync(join(folder, 'readable.wgsl'), compile(BUILD, folder));
    return compile(['minify', 'readable.wgsl'], folder);
  },
};

function shadersOf(texts, forms) {
  const folder = project(filesOf(texts));
  try {
    return forms.map((form) => [form, FORMS[form](folder)]);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

const group = gpu.createBindGroupLayout({
  entries: [{ binding: 0, visibility: GPUShaderStage.COMPUTE, buffer: { type: 'storage', hasDynamicOffset: true } }],
});
const layout = gpu.createPipelineLayout({ bindGroupLayouts: [group, group] });

/** Gives each run two regions of one buffer: the call, and the program's own memory. */
async function dispatch(code, runs) {
  const { STORAGE, COPY_SRC, COPY_DST, MAP_READ } = GPUBufferUsage;
  const size = runs.length * 2 * REGION;
  const memory = gpu.createBuffer({ size, usage: STORAGE | COPY_SRC | COPY_DST });
  const result = gpu.createBuffer({ size, usage: MAP_READ | COPY_DST });
  const words = new Int32Array(size / 4);
  runs.forEach((call, i) => words.set(call, (i * 2 * REGION) / 4));
  gpu.queue.writeBuffer(memory, 0, words);

  const encoder = gpu.createCommandEncoder();
  const pass = encoder.beginComputePass();
  const entries = [{ binding: 0, resource: { buffer: memory, size: REGION } }];
  const bindings = gpu.createBindGroup({ layout: group, entries });
  pass.setPipeline(gpu.createComputePipeline({ layout, compute: { module: gpu.createShaderModule({ code }) } }));
  runs.forEach((_, i) => {
    for (const index of [0, 1]) pass.setBindGroup(index, bindings, [(i * 2 + index) * REGION]);
    pass.dispatchWorkgroups(1);
  });
  pass.end();
  encoder.copyBufferToBuffer(memory, 0, result, 0, size);
  gpu.queue.submit([encoder.finish()]);
  await result.mapAsync(GPUMapMode.READ);
  words.set(new Int32Array(result.getMappedRange()));
  for (const buffer of [memory, result]) buffer.destroy();
  return runs.map((_, i) => words.subarray((i * 2 * REGION) / 4));
}

async function compare(form, code, expected) {
  const runs = expected.flatMap((_, program) => INPUTS.map((k) => [program, k]));
  const regions = await checked(gpu, () => dispatch(code, runs)).catch((error) => {
    throw new Failure('invalid', `${form}: ${error.message}`);
  });
  expected.flat().forEach((wanted, i) => {
    const got = [regions[i][RESULT_WORD], ...regions[i].subarray(REGION / 4, REGION / 4 + wanted.length - 1)];
    if (got.every((word, j) => word === wanted[j])) return;
    const message = `${form}, k = ${runs[i][1]}: got ${got.join(' ')}, expected ${wanted.join(' ')}`;
    throw Object.assign(new Failure('mismatch', message), { program: runs[i][0] });
  });
}

/** The one refusal that the language allows names the write and the store, and suggests a copy. */
const isPermitted = (message) =>
  /error: .*note: the object is stored here.*help: [^\n]*`\.copy\(\)`/s.test(message) &&
  !/error: (?!this writes to an object that is also in (a buffer|workgroup memory))/.test(message);

/** Splits a failed batch so that the program to blame, if it is known, stands alone. */
function split(programs, failure) {
  const blamed = failure.program ?? Number(failure.message.match(/program(\d+)\.ts:/)?.[1]);
  const isFirst = (_, i) => (Number.isNaN(blamed) ? i < programs.length / 2 : i === blamed);
  return [programs.filter(isFirst), programs.filter((program, i) => !isFirst(program, i))];
}

async function judgeBatch(programs, forms, onShader) {
  try {
    for (const [form, code] of shadersOf(programs.map(({ compiled }) => compiled), forms)) {
      await compare(form, code, programs.map(({ expected }) => expected));
      onShader(code);
    }
  } catch (failure) {
    if (!(failure instanceof Failure)) throw failure;
    const { kind, message } = failure;
    if (programs.length === 1) programs[0].verdict = { kind: isPermitted(message) ? 'refused' : kind, message };
    else for (const part of split(programs, failure)) await judgeBatch(part, forms, onShader);
  }
}

/**
 * A verdict for each text, of the kind `same`, `refused`, `mismatch`, `invalid`, `error` or `crash`.
 * Throws if Node does. `distort` changes what the compiler is given, and `onShader` hears of each shader that ran well.
 */
export async function judge(texts, { forms = Object.keys(FORMS), distort = (text) => text, onShader = () => {} } = {}) {
  const programs = texts.map((text) => ({ compiled: distort(text), expected: runInNode(text) }));
  for (let i = 0; i < programs.length; i += BATCH) await judgeBatch(programs.slice(i, i + BATCH), forms, onShader);
  return programs.map(({ verdict }) => verdict ?? { kind: 'same' });
}
