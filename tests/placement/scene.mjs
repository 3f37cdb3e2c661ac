// The scene that the placement suites draw on Dawn, and how they compare pictures.
import assert from 'node:assert/strict';
import { mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { checked, compiler, device, execute, scratch } from '../rig.mjs';

export const SIZE = 64;
export const BACKGROUND = -1000; // The alpha of a pixel that nothing covers.
const NEVER_WOKEN = new Int32Array(new SharedArrayBuffer(4));
export const gpu = await device();
writeFileSync(join(scratch, 'package.json'), '{ "type": "module" }'); // Host modules end in .js.

export function upload(data, usage, on = gpu) {
  const buffer = on.createBuffer({ size: data.byteLength, usage: usage | GPUBufferUsage.COPY_DST });
  on.queue.writeBuffer(buffer, 0, data);
  return buffer;
}

// Two instances of four large triangles, one facing away. Every attribute changes steeply across them, so a wrong
// raise shows. An attribute's place in this list is its location in the references.
export const INDICES = [0, 1, 4, 1, 2, 4, 4, 3, 2, 3, 0, 4];
export const INSTANCES = 2;
export const MESH = [
  ['position', [[-0.75, -0.6, 0.8], [1.4, -1.5, -0.7], [1.1, 1.2, 0.4], [-1.5, 1.7, -0.9], [0.15, -0.1, 0.3]]],
  ['normal', [[-0.8, -0.5, 0.3], [0.7, -0.6, 0.4], [0.6, 0.7, 0.4], [-0.7, 0.6, 0.4], [0.1, 0, 1]]],
  ['uv', [[0, 0], [1, 0], [1, 1], [0, 1], [0.55, 0.4]]],
  ['color', [[1, 0.1, 0.1, 1], [0.1, 0.9, 0.2, 0.3], [0.2, 0.1, 1, 0.8], [0.9, 0.8, 0.1, 0.1], [0.3, 0.6, 0.7, 0.6]]],
  ['weight', [0.3, 2, 0.6, 1.5, 1], 'float32'],
  ['material', [0, 1, 0, 1, 2], 'uint32'],
  ['offset', [[-0.5, -0.3, 0], [0.6, 0.4, -0.3]]],
  ['paint', [[0.9, 0.3, 0.2], [0.2, 0.5, 0.8]]],
  ['tangent', [[0.5, -0.8, 0, 1], [0.6, 0.8, 0.1, 1], [0.8, -0.6, -0.1, 1], [0.7, 0.7, 0.2, 1], [1, 0, -0.1, 1]]],
  ['joints', [[0, 1, 2, 3], [1, 2, 3, 0], [3, 0, 1, 1], [2, 2, 0, 1], [1, 3, 0, 2]], 'uint32x4'],
  ['weights', [[0.7, 0.1, 0.1, 0.1], [0.4, 0.3, 0.2, 0.1], [1, 0, 0, 0], [0.5, 0, 0.5, 0], [0.1, 0.2, 0.3, 0.4]]],
  ['velocity', [[-1.2, 1.5, 0.3], [1, 0.6, -0.4]]],
  ['phase', [0.1, 0.35], 'float32'],
].map(([name, rows, format = `float32x${rows[0].length}`], location) => {
  const values = (format.startsWith('uint') ? Uint32Array : Float32Array).from(rows.flat());
  const stepMode = rows.length === INSTANCES ? 'instance' : 'vertex';
  return { name, location, format, stepMode, values, buffer: upload(values, GPUBufferUsage.VERTEX) };
});
const indexBuffer = upload(Uint32Array.from(INDICES), GPUBufferUsage.INDEX);

function texture(format, texels) {
  const usage = GPUTextureUsage.TEXTURE_BINDING | GPUTextureUsage.COPY_DST;
  const made = gpu.createTexture({ size: [4, 4], format, usage });
  gpu.queue.writeTexture({ texture: made }, texels, { bytesPerRow: texels.byteLength / 4 }, [4, 4]);
  return made.createView();
}

// Neighbouring texels are close, since a sampler may place a coordinate only to 1/256 of a texel.
const ramp = (seed) => Uint8Array.from({ length: 64 }, (_, i) => 60 + 30 * (i % 4) + 12 * Math.sin(seed * i));
const numbers = (count) => Float32Array.from({ length: count }, (_, i) => 0.5 + 0.4 * Math.sin(2 * i + 1));

export const CONTENTS = {
  image: ramp(1.7),
  bumps: ramp(0.6).map((value, i) => (i % 4 === 2 ? 240 : value + 40)),
  shadowMap: Uint16Array.from(numbers(16), (depth) => 65535 * depth),
  table: numbers(20),
  settings: numbers(4),
};

/** By the name that cases give the binding. */
export const RESOURCES = {
  image: texture('rgba8unorm', CONTENTS.image),
  bumps: texture('rgba8unorm', CONTENTS.bumps),
  shadowMap: texture('depth16unorm', CONTENTS.shadowMap),
  linear: gpu.createSampler({ magFilter: 'linear', minFilter: 'linear' }),
  nearer: gpu.createSampler({ compare: 'less' }),
  table: { buffer: upload(CONTENTS.table, GPUBufferUsage.STORAGE) },
  settings: { buffer: upload(CONTENTS.settings, GPUBufferUsage.UNIFORM) },
};

/** A texture to draw to, and to read back with `pixelsOf`. */
export function canvas(format, on = gpu) {
  const usage = GPUTextureUsage.RENDER_ATTACHMENT | GPUTextureUsage.COPY_SRC;
  return on.createTexture({ size: [SIZE, SIZE], format, usage });
}

export function beginPass(encoder, colors, depth) {
  const clear = { loadOp: 'clear', storeOp: 'store', clearValue: [0, 0, 0, BACKGROUND] };
  return encoder.beginRenderPass({
    colorAttachments: colors.map((color) => ({ view: color.createView(), ...clear })),
    depthStencilAttachment: depth && { view: depth.createView(), depthLoadOp: 'clear', depthStoreOp: 'store', depthClearValue: 1 },
  });
}

// Dawn polls without a pause while anything is pending, which takes a core from the software renderer.
async function readPixels(buffer) {
  const mapped = buffer.mapAsync(GPUMapMode.READ);
  while (buffer.mapState === 'pending') {
    Atomics.wait(NEVER_WOKEN, 0, 0, 3);
    await setImmediate();
  }
  await mapped;
  const floats = new Float32Array(buffer.getMappedRange());
  const pixels = [];
  if (floats.length === SIZE * SIZE) for (const depth of floats) pixels.push([depth]);
  else for (let i = 0; i < floats.length; i += 4) pixels.push([floats[i], floats[i + 1], floats[i + 2], floats[i + 3]]);
  buffer.destroy();
  return pixels;
}

/** Submits the encoder, and returns each pixel as the channels of all these textures. */
export async function pixelsOf(encoder, textures, on = gpu) {
  const buffers = textures.map((source) => {
    const bytesPerRow = SIZE * (source.format === 'depth32float' ? 4 : 16);
    const buffer = on.createBuffer({ size: SIZE * bytesPerRow, usage: GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST });
    encoder.copyTextureToBuffer({ texture: source }, { buffer, bytesPerRow }, [SIZE, SIZE]);
    return buffer;
  });
  on.queue.submit([encoder.finish()]);
  const layers = await Promise.all(buffers.map(readPixels));
  return layers.reduce((pixels, layer) => pixels.map((pixel, i) => [...pixel, ...layer[i]]));
}

function bindGroups(pass, pipeline, { code, bindings, uniformBlock }, uniforms) {
  const isDeclared = ({ group, binding }) => new RegExp(`@group\\(${group}\\) ?@binding\\(${binding}\\)`).test(code);
  const entries = bindings.filter(isDeclared).map((binding) => ({ ...binding, resource: RESOURCES[binding.name] }));
  if (uniformBlock) entries.push({ ...uniformBlock, resource: { buffer: upload(uniforms, GPUBufferUsage.UNIFORM) } });
  for (const group of new Set(entries.map((entry) => entry.group))) {
    const own = entries.filter((entry) => entry.group === group).map(({ binding, resource }) => ({ binding, resource }));
    pass.setBindGroup(group, gpu.createBindGroup({ layout: pipeline.getBindGroupLayout(group), entries: own }));
  }
}

/** Draws the mesh with a program described as in the manifest. Without a target, or with `frag_depth`, depth counts. */
export const draw = (program, uniforms, constants) => checked(gpu, async () => {
  const module = gpu.createShaderModule({ code: program.code });
  const colors = program.targets.map(() => canvas('rgba32float'));
  const depth = !colors.length || program.code.includes('frag_depth') ? canvas('depth32float') : undefined;
  const buffers = program.attributes.map(({ name, format, location }) => ({
    stepMode: MESH.find((attribute) => attribute.name === name).stepMode,
    arrayStride: 4 * (format.split('x')[1] ?? 1),
    attributes: [{ format, offset: 0, shaderLocation: location }],
  }));
  const pipeline = gpu.createRenderPipeline({
    layout: 'auto',
    vertex: { module, buffers, constants },
    fragment: program.code.includes('@fragment') ? { module, constants, targets: colors.map(({ format }) => ({ format })) } : undefined,
    depthStencil: depth && { format: depth.format, depthWriteEnabled: true, depthCompare: 'less' },
  });
  const encoder = gpu.createCommandEncoder();
  const pass = beginPass(encoder, colors, depth);
  pass.setPipeline(pipeline);
  bindGroups(pass, pipeline, program, uniforms);
  program.attributes.forEach(({ name }, slot) => pass.setVertexBuffer(slot, MESH.find((attribute) => attribute.name === name).buffer));
  pass.setIndexBuffer(indexBuffer, 'uint32');
  pass.drawIndexed(INDICES.length, INSTANCES);
  pass.end();
  const textures = depth ? [...colors, depth] : colors;
  const pixels = await pixelsOf(encoder, textures);
  for (const used of textures) used.destroy();
  return pixels;
});

/** Rounding can move an edge across a few pixels' centres. */
export function assertSamePicture(actual, expected, what, { tolerance = 1e-3, strays = 4 } = {}) {
  const close = (a, b) => Math.abs(a - b) <= tolerance * Math.max(1, Math.abs(b));
  const wrong = [...expected.keys()].filter((i) => !expected[i].every((value, c) => close(actual[i][c], value)));
  const [first] = wrong;
  assert(wrong.length <= strays, `${what}: ${wrong.length} pixels differ; ` +
    `(${first % SIZE}, ${Math.floor(first / SIZE)}) is ${actual[first]}, not ${expected[first]}`);
}

/** A shader written by hand: its picture, and its literal constants shaped like the source's host values. */
export async function reference(file) {
  const code = readFileSync(file, 'utf8');
  const inputs = {};
  for (const [, name, literal] of code.matchAll(/^const (\w+) = (true|false|[-\d.]+|(?:vec|mat)\w+\([-\d., ]+\));/gm)) {
    const path = name.split('_');
    const owner = path.slice(0, -1).reduce((object, key, i) => (object[key] ??= Number.isNaN(Number(path[i + 1])) ? {} : []), inputs);
    owner[path.at(-1)] = JSON.parse(literal.replace(/\w+\(/g, '[').replaceAll(')', ']'));
  }
  const bindings = [...code.matchAll(/@group\((\d)\) @binding\((\d)\) var\S* (\w+)/g)]
    .map(([, group, binding, name]) => ({ name, group: Number(group), binding: Number(binding) }));
  const parameters = code.match(/@vertex fn[^]*?->/)[0];
  const attributes = MESH.filter(({ location }) => parameters.includes(`@location(${location})`));
  const outputs = code.match(/struct Targets([^}]*)/) ?? code.match(/@fragment fn[^]*?->([^{]*)/);
  const targets = outputs?.[1].match(/@location/g) ?? [];
  const pixels = await draw({ code, attributes, bindings, targets });
  const drawn = new Set(pixels.map(String));
  assert(drawn.size >= pixels.length / 16, 'the reference is too uniform');
  return { code, inputs, pixels };
}

/** Compiles files with their host modules. Returns the manifest's programs, each with its `host`. */
export async function build(files, flags = [], command = compiler) {
  const out = mkdtempSync(join(scratch, 'out-'));
  const { status, stderr } = execute(command, ['build', ...files, '--host', 'js', '-o', out, ...flags]);
  assert(status === 0, `build exited with ${status}: ${stderr}`);
  const { programs } = JSON.parse(readFileSync(join(out, 'manifest.json'), 'utf8'));
  for (const program of programs) program.host = await import(pathToFileURL(join(out, `${program.name}.js`)));
  return programs.map((program) => Object.assign(program, { folder: out }));
}

/** The scalar that an override's name stands for: `turn.1.x` is the first of the second column. */
function holeIn(inputs, name) {
  const [, path, column, component] = name.match(/^(.*?)(?:\.(\d+))?(?:\.([xyzw]))?$/);
  const whole = path.split('.').reduce((object, key) => object[key], inputs);
  const isMatrix = column && component && typeof whole[0] === 'number';
  const part = isMatrix ? whole.slice(column * Math.sqrt(whole.length)) : column ? whole[column] : whole;
  return Number(component ? part['xyzw'.indexOf(component)] : part);
}

export function drawWith(program, inputs) {
  const uniforms = program.host.uniforms(inputs);
  assert.equal(uniforms.byteLength, program.uniformBlock?.size ?? 0, 'uniforms() does not fit uniformBlock');
  return draw(program, uniforms, Object.fromEntries(program.overrides.map(({ name, key }) => [key, holeIn(inputs, name)])));
}

/** Checks the `// @constant`, `@cpu`, `@vertex`, `@fragment` or `@unused` that ends a line against `explain`. */
export function checkStages(file) {
  const { status, stdout, stderr } = execute(compiler, ['explain', file, '--json']);
  assert(status === 0, `explain exited with ${status}: ${stderr}`);
  const values = JSON.parse(stdout).programs.flatMap((program) => program.values);
  readFileSync(file, 'utf8').split('\n').forEach((text, i) => {
    const mark = text.match(/\/\/ @(\w+)$/)?.[1];
    const stage = values.find(({ line }) => line === i + 1)?.stage;
    assert(!mark || stage === mark, `line ${i + 1} is ${stage}, not ${mark}`);
  });
}
