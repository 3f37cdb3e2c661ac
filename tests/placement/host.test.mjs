// The generated JavaScript module on Dawn, holes, and the text of `explain`.
import assert from 'node:assert/strict';
import { copyFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { create } from 'webgpu';
import { checked, execute, golden, project, suite, tercet } from '../rig.mjs';
import { assertSamePicture, BACKGROUND, beginPass, build, canvas, gpu, INDICES, INSTANCES, MESH, pixelsOf, reference, upload } from './scene.mjs';

const dawn = create([]); // For a second device, without features.
const CASES = 'tests/placement/cases';
const TARGETS = [{ format: 'rgba32float' }];
const IMPORTS = "import tgpu, { d, std } from 'typegpu';\nimport { cpu, renderFn } from 'tercet';\n";
const file = (source) => join(project({ 'a.ts': IMPORTS + source }), 'a.ts');

function meshOn(on) {
  const attributes = Object.fromEntries(MESH.map(({ name, values }) => [name, upload(values, GPUBufferUsage.VERTEX, on)]));
  const indices = upload(Uint32Array.from(INDICES), GPUBufferUsage.INDEX, on);
  return { attributes, indices, count: INDICES.length, instances: INSTANCES };
}

/** The picture of what `record` puts into one pass. */
const picture = (record, on = gpu) => checked(on, () => {
  const [encoder, target] = [on.createCommandEncoder(), canvas('rgba32float', on)];
  const pass = beginPass(encoder, [target]);
  record(pass);
  pass.end();
  return pixelsOf(encoder, [target], on);
});
const covered = (pixels) => pixels.filter((pixel) => pixel[3] !== BACKGROUND).length;

// One draw paints the pixel that its input names, with a number of its own.
const DOTS = `export let place = d.vec2f(), shade = 0.5;
export const dot = renderFn({})((v) => {
  'use gpu';
  return { $position: d.vec4f((place + 0.5) / 32 - 1, 0, 1), color: d.vec4f(shade * 2) };
});`;

async function dots() {
  const [{ host }] = await build([file(DOTS)]);
  const program = host.create(gpu, { targets: TARGETS, primitive: { topology: 'point-list' } });
  return (count) => (pass) => {
    for (let i = 0; i < count; i++) program.draw(pass, { inputs: { place: [i % 64, 63 - (i >> 6)], shade: i }, count: 1 });
  };
}

/** How often `work` calls these methods of the device, or makes a typed array or its buffer. */
function allocationsOf(work) {
  let count = 0;
  const handler = { construct: (target, values) => (count++, new target(...values)), apply: (target, self, values) => (count++, target.apply(self, values)) };
  const spied = [
    ...['ArrayBuffer', 'DataView', 'Float32Array', 'Int32Array', 'Uint32Array', 'Uint8Array', 'WeakMap'].map((name) => [globalThis, name]),
    ...['createBuffer', 'createBindGroup'].map((name) => [gpu, name]),
  ].map(([owner, name]) => [owner, name, owner[name]]);
  for (const [owner, name, original] of spied) Object.defineProperty(owner, name, { value: new Proxy(original, handler), configurable: true });
  work();
  for (const [owner, name, original] of spied) Object.defineProperty(owner, name, { value: original });
  return count;
}

const HOLES = `export let size = d.vec2f(), divisor = d.i32(0), weights = [0.5, 0.5], live = 0.5;
export function resize(width: number) { size = d.vec2f(width); }
const layout = tgpu.bindGroupLayout({ sums: { storage: d.arrayOf(d.f32), access: 'mutable' } });
export const sum = tgpu.computeFn({ in: { id: d.builtin.globalInvocationId }, workgroupSize: [2] })(({ id }) => {
  layout.$.sums[id.x] = size.x * size.y + weights[id.x] + cpu(std.sqrt(live));
  if (divisor !== 0) layout.$.sums[id.x] += d.f32(d.i32(7 / divisor)) + 1 / d.f32(divisor);
});`;

const USER = `import { code, create, uniforms, type Inputs } from './textured.js';
import * as pbr from './pbr.js';
import * as clipped from './clipped.js';
declare const device: GPUDevice, pass: GPURenderPassEncoder, buffer: GPUBuffer, image: GPUTexture, linear: GPUSampler;
const matrix = new Float32Array(16);
const inputs: Inputs = { time: code.length, viewProj: matrix, model: matrix, tint: [1, 1, 1] };
export const bytes: ArrayBuffer = uniforms(inputs, uniforms(inputs));
const targets: GPUColorTargetState[] = [{ format: 'rgba8unorm' }];
const program = create(device, { targets, attributes: { uv: { format: 'unorm16x2', stride: 4 } } });
program.draw(pass, { inputs, attributes: { position: buffer, normal: buffer, uv: buffer }, resources: { image, linear }, count: 3 });
export const layout: GPUBindGroupLayout = program.pipeline.getBindGroupLayout(0);
export const lamps: pbr.Inputs['lamps'] = [{ position: [0, 0, 0], color: [1, 1, 1], power: 1 }];
clipped.uniforms({ viewProj: matrix, waterline: [0, 1, 0, 0], radius: 1 });
// @ts-expect-error: an input is missing
uniforms({ time: 0 });
// @ts-expect-error: so is a resource
program.draw(pass, { inputs, resources: { linear }, count: 3 });`;

await suite({
  async 'draws interleaved attributes and 16-bit indices'() {
    const { inputs, pixels } = await reference(`${CASES}/affine.wgsl`);
    const [{ host }] = await build([`${CASES}/affine.ts`]);
    const [position, normal] = MESH.map(({ values }) => values);
    const both = Float32Array.from({ length: 30 }, (_, i) => (i % 6 < 3 ? position : normal)[3 * Math.floor(i / 6) + (i % 3)]);
    const program = host.create(gpu, {
      targets: TARGETS, attributes: { position: { buffer: 'mesh', stride: 24 }, normal: { buffer: 'mesh', offset: 12, stride: 24 } },
    });
    const indices = { buffer: upload(Uint16Array.from(INDICES), GPUBufferUsage.INDEX), format: 'uint16' };
    const attributes = { mesh: upload(both, GPUBufferUsage.VERTEX) };
    assertSamePicture(await picture((pass) => program.draw(pass, { inputs, attributes, indices, count: INDICES.length })), pixels, 'drawn');
  },

  async 'gives each of many draws in a pass its own block'() {
    const drawDots = await dots();
    for (const count of [3, 1000, 500]) {
      const pixels = await picture(drawDots(count));
      assert.deepEqual(pixels.slice(0, count).map(([red]) => red), Array.from({ length: count }, (_, i) => 2 * i));
    }
  },

  async 'allocates nothing in a frame'() {
    const drawDots = await dots();
    const counts = [];
    for (let frame = 0; frame < 12; frame++) await picture((pass) => counts.push(allocationsOf(() => drawDots(40)(pass))));
    assert(counts[0] > 0);
    assert.deepEqual(counts.slice(1), Array.from({ length: 11 }, () => 0));

    const [{ host }] = await build([file(DOTS)]);
    const inputs = { place: [1, 2], shade: 3 };
    const out = host.uniforms(inputs);
    assert.equal(allocationsOf(() => assert.equal(host.uniforms(inputs, out), out)), 0);
  },

  async 'names a missing or wrong input'() {
    const { inputs } = await reference(`${CASES}/uniform-branch.wgsl`);
    const [{ host }] = await build([`${CASES}/uniform-branch.ts`]);
    const padded = [0, 1, 2].flatMap((column) => [...inputs.normalMatrix.slice(3 * column, 3 * column + 3), 9]);
    assert.deepEqual(host.uniforms({ ...inputs, normalMatrix: padded }), host.uniforms(inputs));
    assert.throws(() => host.uniforms({ ...inputs, fogged: undefined }), /fogged is missing/);
    assert.throws(() => host.uniforms({ ...inputs, viewProj: padded }), /viewProj must be a list of 16/);
    assert.throws(() => host.uniforms({ ...inputs, selected: 0.5 }), /selected must be an integer/);
    const [lamps] = await build([`${CASES}/three-lamps.ts`]);
    const all = (await reference(`${CASES}/three-lamps.wgsl`)).inputs;
    assert.throws(() => lamps.host.uniforms({ ...all, camera: undefined }), /camera\.\w+ is missing/);
    assert.throws(() => lamps.host.uniforms({ ...all, lamps: all.lamps.slice(1) }), /lamps/);
  },

  async 'clips by each plane, with and without the feature'() {
    const { inputs, pixels } = await reference(`${CASES}/clip-distances.wgsl`);
    const bare = await (await dawn.requestAdapter()).requestDevice();
    assert(gpu.features.has('clip-distances') && !bare.features.has('clip-distances'));
    const [{ host }] = await build([`${CASES}/clip-distances.ts`], ['--minify']);
    const areas = [];
    for (const $clipMask of [undefined, 1, 2, 0]) {
      const drawOn = (on) => picture((pass) => host.create(on, { targets: TARGETS }).draw(pass, { ...meshOn(on), inputs: { ...inputs, $clipMask } }), on);
      const [clipped, discarded] = [await drawOn(gpu), await drawOn(bare)];
      assertSamePicture(discarded, clipped, `mask ${$clipMask}`, { strays: 8 });
      if ($clipMask === undefined) assertSamePicture(clipped, pixels, 'all planes');
      areas.push(covered(clipped));
    }
    const [both, first, second, none] = areas;
    assert(both < first && both < second && first < none && second < none && first !== second, `areas ${areas}`);
  },

  async 'reads holes once and cpu() at each dispatch'() {
    const source = file(HOLES);
    assert.match(tercet(['build', source]).stderr, /warning: `size` is read once/);
    for (const flags of [[], ['--minify']]) {
      const [{ host, overrides, inputs }] = await build([source], flags);
      assert.deepEqual(overrides.map(({ name }) => name).toSorted(), ['divisor', 'size.x', 'size.y', 'weights.0', 'weights.1']);
      assert.deepEqual(inputs.map(({ name }) => name), ['live']);
      const sums = [0, 1].map(() => gpu.createBuffer({ size: 8, usage: GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_SRC }));
      const result = gpu.createBuffer({ size: 16, usage: GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST });
      await checked(gpu, () => {
        const program = host.create(gpu, { constants: { 'size.x': 2, 'size.y': 3, divisor: 0, 'weights.0': 10, 'weights.1': 20 } });
        const encoder = gpu.createCommandEncoder();
        const pass = encoder.beginComputePass();
        [4, 9].forEach((live, i) => program.dispatch(pass, { inputs: { live }, resources: { sums: sums[i] } }));
        pass.end();
        sums.forEach((buffer, i) => encoder.copyBufferToBuffer(buffer, 0, result, 8 * i, 8));
        gpu.queue.submit([encoder.finish()]);
      });
      await result.mapAsync(GPUMapMode.READ);
      assert.deepEqual([...new Float32Array(result.getMappedRange())], [18, 28, 19, 29]);
    }
  },

  async 'has declarations that pass strict tsc'() {
    const [{ folder }] = await build(['examples/textured.ts', 'examples/pbr.ts', `${CASES}/clip-distances.ts`]);
    copyFileSync(join(project({ 'user.ts': USER }), 'user.ts'), join(folder, 'user.ts'));
    const flags = ['--strict', '--noEmit', '--module', 'nodenext'];
    for (const more of [['user.ts'], ['--lib', 'es2020', 'textured.d.ts', 'pbr.d.ts']]) {
      const { status, stdout } = execute(resolve('node_modules/.bin/tsc'), [...flags, ...more], { cwd: folder });
      assert(status === 0, stdout);
    }
  },

  'explains an example'() {
    golden('tests/placement/cases/lit.explained.txt', tercet(['explain', 'examples/lit.ts']).stdout);
    golden('tests/placement/cases/branch-per-vertex.explained.txt', tercet(['explain', `${CASES}/branch-per-vertex.ts`]).stdout);
  },
});
