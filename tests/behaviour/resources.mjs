// Buffers, textures and samplers filled from a seed, and their contents read back as numbers.
import { forEachScalar } from './reflect.mjs';

const SIDE = 16; // of every texture
const RUNTIME_COUNT = SIDE * SIDE;
const ROW_BYTES = 256;

/** Shaders expect clip space, colours, pixels or counts, so each trial draws its numbers from other ranges. */
const RANGES = [
  { float: [0, 1], integer: [0, 4] },
  { float: [-1, 1], integer: [1, 8] },
  { float: [0.25, 2], integer: [2, 16] },
  { float: [1, SIDE], integer: [0, 3] },
  { float: [0.05, 0.5], integer: [1, 40] },
];

export const TRIALS = RANGES.length * 3;

function number(random, trial, scalar, isOnDiagonal) {
  if (isOnDiagonal !== undefined) return isOnDiagonal + (random.next() - 0.5) / 4;
  const [low, high] = RANGES[trial % RANGES.length][scalar[0] === 'f' ? 'float' : 'integer'];
  const value = low + random.next() * (high - low);
  return scalar[0] === 'f' ? value : Math.floor(value);
}

function fromHalf(bits) {
  const [exponent, fraction] = [(bits >> 10) & 31, bits & 1023];
  const magnitude = exponent === 31 ? Infinity : exponent ? (1024 + fraction) * 2 ** (exponent - 25) : fraction * 2 ** -24;
  return bits >> 15 ? -magnitude : magnitude;
}

function toHalf(value) {
  const exponent = Math.max(Math.floor(Math.log2(Math.abs(value))), -14);
  return (value < 0) * 0x8000 + (exponent + 14) * 1024 + Math.round(Math.abs(value) * 2 ** (10 - exponent));
}

const access = (name) => ({
  get: (view, offset) => view[`get${name}`](offset, true),
  set: (view, offset, value) => view[`set${name}`](offset, value, true),
});

/** How each kind of number is stored, and by how much two may differ through rounding alone. */
const SCALARS = {
  f32: { ...access('Float32'), bytes: 4, tolerance: 1e-3 },
  u32: { ...access('Uint32'), bytes: 4, tolerance: 0 },
  i32: { ...access('Int32'), bytes: 4, tolerance: 0 },
  u16: { ...access('Uint16'), bytes: 2, tolerance: 0 },
  u8: { ...access('Uint8'), bytes: 1, tolerance: 0 },
  f16: {
    get: (view, offset) => fromHalf(view.getUint16(offset, true)),
    set: (view, offset, value) => view.setUint16(offset, toHalf(value), true),
    bytes: 2,
    tolerance: 4e-3,
  },
  f8: {
    get: (view, offset) => view.getUint8(offset) / 255,
    set: (view, offset, value) => view.setUint8(offset, value * 255),
    bytes: 1,
    tolerance: 1.5 / 255,
  },
};

/** `slots` says where each number is: `[offset, scalar, isOnDiagonal]`. */
function filledBytes(size, slots, draw) {
  const view = new DataView(new ArrayBuffer(size));
  for (const [offset, scalar, isOnDiagonal] of slots) SCALARS[scalar].set(view, offset, draw(scalar, isOnDiagonal));
  return view.buffer;
}

export function decode(bytes, slots) {
  const view = new DataView(bytes);
  const values = slots.map(([offset, scalar]) => SCALARS[scalar].get(view, offset));
  return { values, tolerances: slots.map(([, scalar]) => SCALARS[scalar].tolerance) };
}

// A resource has `binding`, what a bind group takes; `fill(random, trial)`, which gives the bytes that it wrote;
// `copy(encoder, buffer)`, which reads `size` bytes back; `slots`; and `destroy()`.

export function bufferOf(gpu, type) {
  const slots = [];
  forEachScalar(type, RUNTIME_COUNT, (...slot) => slots.push(slot));
  const size = Math.ceil(Math.max(type.size, slots.at(-1)[0] + type.align) / 16) * 16;
  const { STORAGE, UNIFORM, VERTEX, COPY_SRC, COPY_DST } = GPUBufferUsage;
  const buffer = gpu.createBuffer({ size, usage: STORAGE | UNIFORM | VERTEX | COPY_SRC | COPY_DST });
  const fill = (random, trial) => {
    const bytes = filledBytes(size, slots, (...kind) => number(random, trial, ...kind));
    gpu.queue.writeBuffer(buffer, 0, bytes);
    return bytes;
  };
  const copy = (encoder, to) => encoder.copyBufferToBuffer(buffer, 0, to, 0, size);
  return { binding: { buffer }, size, slots, fill, copy, destroy: () => buffer.destroy() };
}

function texelOf(format) {
  const [, channels, bits, kind] = format.match(/^(depth|[rgba]+)(\d+)(\w+)$/);
  const scalar = kind.endsWith('int') ? `u${bits}` : kind === 'float' || bits === '8' ? `f${bits}` : `u${bits}`;
  return { scalar, channels: channels === 'depth' ? 1 : channels.length };
}

/** The one way to give a multisampled texture contents without a shader. */
function clear(gpu, texture, value) {
  const view = texture.createView();
  const depthStencilAttachment = { view, depthClearValue: value, depthLoadOp: 'clear', depthStoreOp: 'store' };
  const colour = { view, clearValue: [value, 1, 0, 1], loadOp: 'clear', storeOp: 'store' };
  const encoder = gpu.createCommandEncoder();
  const isDepth = texture.format.startsWith('depth');
  encoder.beginRenderPass(isDepth ? { colorAttachments: [], depthStencilAttachment } : { colorAttachments: [colour] }).end();
  gpu.queue.submit([encoder.finish()]);
}

export function textureOf(gpu, format, usage, view = '2d', sampleCount = 1) {
  const extent = [SIDE, view === '1d' ? 1 : SIDE, view.startsWith('cube') ? 6 : ['3d', '2d-array'].includes(view) ? 4 : 1];
  const dimension = ['1d', '3d'].includes(view) ? view : '2d';
  const copies = GPUTextureUsage.COPY_SRC | GPUTextureUsage.COPY_DST;
  const texture = gpu.createTexture({ size: extent, format, dimension, sampleCount, usage: usage | copies });
  const { scalar, channels } = texelOf(format);
  const [rows, perRow] = [extent[1] * extent[2], SIDE * channels];
  const offsetOf = (i) => Math.floor(i / perRow) * ROW_BYTES + (i % perRow) * SCALARS[scalar].bytes;
  const slots = Array.from({ length: rows * perRow }, (_, i) => [offsetOf(i), scalar]);
  const layout = { bytesPerRow: ROW_BYTES, rowsPerImage: extent[1] };
  const largest = format.startsWith('depth') ? 65535 : scalar[0] === 'f' ? 1 : SIDE;
  const fill = (random) => {
    const bytes = filledBytes(rows * ROW_BYTES, slots, () => random.next() * largest);
    if (sampleCount === 1) gpu.queue.writeTexture({ texture }, bytes, layout, extent);
    else clear(gpu, texture, random.next());
    return bytes;
  };
  const copy = (encoder, buffer) => encoder.copyTextureToBuffer({ texture }, { buffer, ...layout }, extent);
  const binding = texture.createView({ dimension: view });
  return { binding, format, size: rows * ROW_BYTES, slots, fill, copy, destroy: () => texture.destroy() };
}

function samplerOf(gpu, compares, filter) {
  const binding = gpu.createSampler({ magFilter: filter, minFilter: filter, addressModeU: 'repeat', ...(compares && { compare: 'less' }) });
  return { binding, fill: () => null, destroy: () => {} };
}

/** A resource that suits a variable of this type. */
export function resourceFor(gpu, type, filter) {
  const { handle, parameters } = type;
  if (!handle) return bufferOf(gpu, type);
  if (handle.startsWith('sampler')) return samplerOf(gpu, handle !== 'sampler', filter);
  const view = handle.match(/(\dd|cube)(_array)?$/)?.[0].replace('_', '-');
  const { TEXTURE_BINDING, STORAGE_BINDING, RENDER_ATTACHMENT } = GPUTextureUsage;
  if (handle.includes('storage')) return textureOf(gpu, parameters[0], STORAGE_BINDING, view);
  const format = handle.includes('depth') ? 'depth16unorm' : { u32: 'rgba8uint', i32: 'rgba8sint' }[parameters[0]] ?? 'rgba8unorm';
  if (handle.includes('multisampled')) return textureOf(gpu, format, TEXTURE_BINDING | RENDER_ATTACHMENT, view, 4);
  return textureOf(gpu, format, TEXTURE_BINDING, view);
}
