// Matrices, a mesh and textures for the gallery.

/** Turns about x and then y, scales, and moves. Column-major, like all matrices here. */
export function pose([x, y, z], pitch = 0, yaw = 0, scale = 1) {
  const [a, b, c, d] = [Math.cos(pitch), Math.sin(pitch), Math.cos(yaw), Math.sin(yaw)];
  return [...[c, 0, -d, 0, b * d, a, b * c, 0, a * d, -b, a * c, 0].map((entry) => entry * scale), x, y, z, 1];
}

export const perspective = (aspect) => [2 / aspect, 0, 0, 0, 0, 2, 0, 0, 0, 0, -1.01, -1, 0, 0, -0.101, 0];

export const multiply = (a, b) => a.map((_, i) => [0, 1, 2, 3].reduce((sum, k) => sum + a[4 * k + (i % 4)] * b[(i & 12) + k], 0));

export function upload(device, data, usage = GPUBufferUsage.VERTEX) {
  const buffer = device.createBuffer({ size: data.byteLength, usage: usage | GPUBufferUsage.COPY_DST });
  device.queue.writeBuffer(buffer, 0, data);
  return buffer;
}

function torusVertex(u, v) {
  const [cosU, sinU, cosV, sinV] = [u, v].flatMap((turns) => [Math.cos(2 * Math.PI * turns), Math.sin(2 * Math.PI * turns)]);
  const normal = [cosU * cosV, sinU * cosV, sinV];
  const joint = Math.floor(4 * u);
  return {
    position: [cosU + 0.4 * normal[0], sinU + 0.4 * normal[1], 0.4 * sinV],
    normal,
    uv: [3 * u, v],
    tangent: [-sinU, cosU, 0, 1],
    joints: [joint % 4, (joint + 1) % 4, 0, 0],
    weights: [1 - (4 * u - joint), 4 * u - joint, 0, 0],
  };
}

/** The `attributes`, `indices` and `count` of a draw. */
export function torus(device, around = 64, across = 32) {
  const grid = Array.from({ length: (around + 1) * (across + 1) }, (_, i) => [Math.floor(i / (across + 1)), i % (across + 1)]);
  const vertices = grid.map(([i, j]) => torusVertex(i / around, j / across));
  const column = (name) => (name === 'joints' ? Uint32Array : Float32Array).from(vertices.flatMap((vertex) => vertex[name]));
  const indices = grid.flatMap(([i, j], at) =>
    i < around && j < across ? [at, at + across + 1, at + 1, at + 1, at + across + 1, at + across + 2] : []);
  return {
    attributes: Object.fromEntries(Object.keys(vertices[0]).map((name) => [name, upload(device, column(name))])),
    indices: upload(device, Uint32Array.from(indices), GPUBufferUsage.INDEX),
    count: indices.length,
  };
}

/** `colorAt` takes coordinates and gives channels, all from 0 to 1. */
export function texture(device, colorAt, size = 128) {
  const usage = GPUTextureUsage.TEXTURE_BINDING | GPUTextureUsage.COPY_DST;
  const made = device.createTexture({ size: [size, size], format: 'rgba8unorm', usage });
  const texels = Array.from({ length: size * size }, (_, i) => [...colorAt((i % size) / size, Math.floor(i / size) / size), 1]);
  device.queue.writeTexture({ texture: made }, Uint8Array.from(texels.flat(), (c) => 255 * c), { bytesPerRow: 4 * size }, [size, size]);
  return made;
}
