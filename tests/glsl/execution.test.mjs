// GLSL must compute on Mesa what the WGSL that it came from computes on Dawn, readable and minified.
//
// A file in probes/ defines `fn probe(i: u32) -> vec4u` or `-> vec4f`, which a fragment shader calls for 64 pixels, on
// both targets unless it says `// desktop only`. A file in compute/ is dispatched once, as are the minifier's cases.
// Buffers and textures start as below. A file in linked/ only has to pass glslang.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { checked, device, tally } from '../rig.mjs';
import { build, byPlace, FORMS, glslang, runOnOpenGL, save, TARGETS } from './opengl.mjs';

const [WIDTH, HEIGHT] = [16, 4];
const TOLERANCE = 2e-3;
const WORDS = Int32Array.from({ length: 256 }, (_, i) => i + 1);
const TEXELS = Uint8Array.from({ length: 512 }, (_, i) => i * i * 7 + i * 37 + 11);
const contents = (binding) => (binding.texture ? TEXELS : WORDS);

const FRAME = `
@vertex fn cover(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
  return vec4f(f32(index & 1) * 4 - 1, f32(index & 2) * 2 - 1, 0.25, 1);
}
var<private> pixel: vec4f;
@fragment fn show(@builtin(position) position: vec4f) -> @location(0) vec4u {
  pixel = position;
  return bitcast<vec4u>(probe(u32(position.y) * ${WIDTH} + u32(position.x)));
}`;

const gpu = await device();
const { COPY_DST, COPY_SRC, MAP_READ, STORAGE, UNIFORM } = GPUBufferUsage;

function makeTexture({ viewDimension: dimension, sampleType }) {
  const format = { depth: 'depth16unorm', uint: 'rgba8uint' }[sampleType] ?? 'rgba8unorm';
  const layers = { '2d': 1, cube: 6 }[dimension] ?? 4;
  const usage = GPUTextureUsage.TEXTURE_BINDING | GPUTextureUsage.COPY_DST;
  const texture = gpu.createTexture({ size: [4, 4, layers], dimension: dimension === '3d' ? '3d' : '2d', format, mipLevelCount: 2, usage });
  [4, 2].forEach((size, mipLevel) => {
    const layout = { bytesPerRow: size * (sampleType === 'depth' ? 2 : 4), rowsPerImage: size };
    gpu.queue.writeTexture({ texture, mipLevel }, TEXELS, layout, [size, size, dimension === '3d' ? size : layers]);
  });
  return texture.createView({ dimension });
}

function makeResource({ texture, sampler }) {
  if (texture) return makeTexture(texture);
  const compare = sampler?.type === 'comparison' ? { compare: 'less-equal' } : {};
  if (sampler) return gpu.createSampler({ addressModeU: 'repeat', addressModeV: 'repeat', addressModeW: 'repeat', ...compare });
  const buffer = gpu.createBuffer({ size: WORDS.byteLength, usage: STORAGE | UNIFORM | COPY_SRC | COPY_DST });
  gpu.queue.writeBuffer(buffer, 0, WORDS);
  return { buffer };
}

function bind(pass, pipeline, entries) {
  pass.setPipeline(pipeline);
  for (const index of new Set(entries.map(({ group }) => group))) {
    const own = entries.filter(({ group }) => group === index);
    pass.setBindGroup(index, gpu.createBindGroup({ layout: pipeline.getBindGroupLayout(index), entries: own }));
  }
}

function dispatch(encoder, descriptor, entries, used) {
  const pass = encoder.beginComputePass();
  bind(pass, gpu.createComputePipeline(descriptor), entries);
  pass.dispatchWorkgroups(1);
  pass.end();
  const read = entries.filter((entry) => used.some((slot) => slot.kind === 'storage-buffer' && !byPlace(slot, entry)));
  const result = gpu.createBuffer({ size: WORDS.byteLength * read.length, usage: MAP_READ | COPY_DST });
  read.forEach(({ resource }, i) => encoder.copyBufferToBuffer(resource.buffer, 0, result, i * WORDS.byteLength, WORDS.byteLength));
  return result;
}

function draw(encoder, descriptor, entries) {
  const usage = GPUTextureUsage.RENDER_ATTACHMENT | GPUTextureUsage.COPY_SRC;
  const texture = gpu.createTexture({ size: [WIDTH, HEIGHT], format: 'rgba32uint', usage });
  const pass = encoder.beginRenderPass({ colorAttachments: [{ view: texture.createView(), loadOp: 'clear', storeOp: 'store' }] });
  bind(pass, gpu.createRenderPipeline(descriptor), entries);
  pass.draw(3);
  pass.end();
  const buffer = gpu.createBuffer({ size: WIDTH * HEIGHT * 16, usage: MAP_READ | COPY_DST });
  encoder.copyTextureToBuffer({ texture }, { buffer, bytesPerRow: WIDTH * 16 }, [WIDTH, HEIGHT]);
  return buffer;
}

/** The source itself runs. The manifest only says what to bind. */
async function runOnDawn(code, { kind, bindings, glBindings }) {
  const entries = bindings.toSorted(byPlace).map((entry) => ({ ...entry, resource: makeResource(entry) }));
  const groups = Array.from({ length: 4 }, (_, index) => gpu.createBindGroupLayout({ entries: bindings.filter(({ group }) => group === index) }));
  const [layout, module] = [gpu.createPipelineLayout({ bindGroupLayouts: groups }), gpu.createShaderModule({ code })];
  const encoder = gpu.createCommandEncoder();
  const result = kind === 'compute'
    ? dispatch(encoder, { layout, compute: { module } }, entries, glBindings)
    : draw(encoder, { layout, vertex: { module }, fragment: { module, targets: [{ format: 'rgba32uint' }] } }, entries);
  gpu.queue.submit([encoder.finish()]);
  await result.mapAsync(GPUMapMode.READ);
  return [...new Uint32Array(result.getMappedRange())];
}

function compare(actual, expected, areFloats) {
  assert(Array.isArray(actual), actual);
  assert.equal(actual.length, expected.length);
  const [got, wanted] = [actual, expected].map((words) => (areFloats ? new Float32Array(Uint32Array.from(words).buffer) : words));
  const slack = (value) => (areFloats ? TOLERANCE * Math.max(1, Math.abs(value)) : 0);
  const wrong = wanted.findIndex((value, i) => !(Math.abs(got[i] - value) <= slack(value)));
  assert(wrong < 0, `word ${wrong} (pixel ${wrong >> 2}) is ${got[wrong]}, not ${wanted[wrong]}`);
}

function casesIn(folder, frame = '') {
  return readdirSync(folder).filter((name) => name.endsWith('.wgsl')).sort().map((name) => ({
    name: `${folder}/${name}`,
    source: readFileSync(`${folder}/${name}`, 'utf8') + frame,
    runs: !folder.endsWith('linked'),
  }));
}

// Some need values for their overrides, have several entry points, or rely on a driver that does not regroup floats.
const isPlain = ({ name, source }) => !/"(constants|entryPoint)"|@fragment/.test(source) && !name.endsWith('float-order.wgsl');
const cases = [
  ...casesIn('tests/glsl/probes', FRAME), ...casesIn('tests/glsl/compute'), ...casesIn('tests/glsl/linked'),
  ...casesIn('tests/minify/cases').filter(isPlain),
].filter(({ name }) => name.includes(process.argv[2] ?? ''));

const runs = new Map(cases.flatMap((test) => {
  const targets = /@compute|^\/\/ desktop only$/m.test(test.source) ? ['glsl'] : TARGETS;
  return targets.flatMap((target) => Object.keys(FORMS).map((form) => [`${test.name}, ${target}, ${form}`, { test, target, form, contents }]));
}));

for (const run of runs.values()) {
  try {
    run.program = build(save('case.wgsl', run.test.source), '--target', run.target, ...FORMS[run.form]);
  } catch (error) {
    run.error = error;
  }
}
for (const target of TARGETS) {
  const jobs = [...runs.values()].filter((run) => run.target === target && run.program && run.test.runs);
  runOnOpenGL(target, jobs).forEach((words, i) => (jobs[i].words = words));
}

await tally([...runs.keys()], async (name) => {
  const { test, program, error, words } = runs.get(name);
  if (error) throw error;
  if (test.name.startsWith('tests/glsl/')) glslang(program);
  if (!test.runs) return;
  test.expected ??= await checked(gpu, () => runOnDawn(test.source, program));
  assert(new Set(test.expected).size > 4, 'the case computes too little');
  compare(words, test.expected, /fn probe\(.*\) -> vec4f/.test(test.source));
});
