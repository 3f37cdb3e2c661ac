// Runs in the browser, for webgl.test.mjs.
const SIZE = 64;

function makeTexture(gl, format, size, layout, type, texels) {
  const texture = gl.createTexture();
  gl.bindTexture(gl.TEXTURE_2D, texture);
  gl.texStorage2D(gl.TEXTURE_2D, 1, format, size, size);
  if (texels) gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, 0, size, size, layout, type, texels);
  for (const filter of [gl.TEXTURE_MIN_FILTER, gl.TEXTURE_MAG_FILTER]) gl.texParameteri(gl.TEXTURE_2D, filter, gl.NEAREST);
  return texture;
}

function makeSampler(gl, parameters) {
  const sampler = gl.createSampler();
  const all = { TEXTURE_WRAP_S: 'CLAMP_TO_EDGE', TEXTURE_WRAP_T: 'CLAMP_TO_EDGE', TEXTURE_MAG_FILTER: parameters.TEXTURE_MIN_FILTER, ...parameters };
  for (const [name, value] of Object.entries(all)) gl.samplerParameteri(sampler, gl[name], gl[value]);
  return sampler;
}

export function makeBuffer(gl, target, data) {
  const buffer = gl.createBuffer();
  gl.bindBuffer(target, buffer);
  gl.bufferData(target, data, gl.STATIC_DRAW);
  return buffer;
}

/** A context that denies having the extensions in `hidden`. */
export function makeContext(hidden = []) {
  const gl = new OffscreenCanvas(SIZE, SIZE).getContext('webgl2', { antialias: false, stencil: true });
  const getExtension = gl.getExtension.bind(gl);
  gl.getExtension = (name) => (hidden.includes(name) ? null : getExtension(name));
  gl.getExtension('EXT_color_buffer_float');
  return gl;
}

/** All of a call but its inputs. The scene's arrays come as bytes. */
export function makeScene(gl, { mesh, indices, instances, contents }) {
  const color = (bytes) => makeTexture(gl, gl.RGBA8, 4, gl.RGBA, gl.UNSIGNED_BYTE, Uint8Array.from(bytes));
  const depths = new Uint16Array(Uint8Array.from(contents.shadowMap).buffer);
  return {
    attributes: Object.fromEntries(mesh.map(([name, bytes]) => [name, makeBuffer(gl, gl.ARRAY_BUFFER, Uint8Array.from(bytes))])),
    indices: makeBuffer(gl, gl.ELEMENT_ARRAY_BUFFER, Uint32Array.from(indices)),
    count: indices.length,
    instances,
    resources: {
      image: color(contents.image),
      bumps: color(contents.bumps),
      shadowMap: makeTexture(gl, gl.DEPTH_COMPONENT16, 4, gl.DEPTH_COMPONENT, gl.UNSIGNED_SHORT, depths),
      linear: makeSampler(gl, { TEXTURE_MIN_FILTER: 'LINEAR' }),
      nearer: makeSampler(gl, { TEXTURE_MIN_FILTER: 'NEAREST', TEXTURE_COMPARE_MODE: 'COMPARE_REF_TO_TEXTURE', TEXTURE_COMPARE_FUNC: 'LESS' }),
      settings: makeBuffer(gl, gl.UNIFORM_BUFFER, Uint8Array.from(contents.settings)),
    },
  };
}

function makeTargets(gl, count, background) {
  const framebuffer = gl.createFramebuffer();
  const colors = Array.from({ length: count }, (_, i) => gl.COLOR_ATTACHMENT0 + i);
  const depth = makeTexture(gl, gl.DEPTH_COMPONENT32F, SIZE);
  gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
  gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.DEPTH_ATTACHMENT, gl.TEXTURE_2D, depth, 0);
  for (const color of colors) gl.framebufferTexture2D(gl.FRAMEBUFFER, color, gl.TEXTURE_2D, makeTexture(gl, gl.RGBA32F, SIZE), 0);
  gl.drawBuffers(colors);
  colors.forEach((_, i) => gl.clearBufferfv(gl.COLOR, i, [0, 0, 0, background]));
  gl.depthMask(true);
  gl.clear(gl.DEPTH_BUFFER_BIT);
  gl.bindFramebuffer(gl.FRAMEBUFFER, null);
  return { framebuffer, colors, depth };
}

function readColor(gl, attachment) {
  const floats = new Float32Array(SIZE * SIZE * 4);
  gl.readBuffer(attachment);
  gl.readPixels(0, 0, SIZE, SIZE, gl.RGBA, gl.FLOAT, floats);
  return floats;
}

/** WebGL cannot read depths back, so a shader copies them. */
async function readDepth(gl, depth) {
  const { create } = await import('/tools/depths.js');
  create(gl).draw({ ...makeTargets(gl, 1, 0), flipY: true }, { resources: { depth }, count: 3 });
  return readColor(gl, gl.COLOR_ATTACHMENT0).filter((_, i) => i % 4 === 0);
}

const inBase64 = (floats) => btoa(Array.from(new Uint8Array(floats.buffer), (byte) => String.fromCharCode(byte)).join(''));

/** The program's picture, upright and flipped, each as its layers in base 64. */
export async function drawCase(gl, scene, { url, inputs, targets, hasDepth, background }) {
  const { create } = await import(url);
  const program = create(gl, { depthStencil: hasDepth ? { depthCompare: 'less', depthWriteEnabled: true } : undefined });
  const pictures = [];
  for (const flipY of [false, true]) {
    const { framebuffer, colors, depth } = makeTargets(gl, targets, background);
    program.draw({ framebuffer, flipY }, { ...scene, inputs });
    const layers = colors.map((color) => readColor(gl, color));
    if (hasDepth) layers.push(await readDepth(gl, depth));
    pictures.push(layers.map(inBase64));
  }
  if (gl.getError()) throw new Error('WebGL reported an error');
  return pictures;
}

/** Draws each step's rectangle on the canvas with its own options, and gives the bytes of the top left pixel. */
export async function drawRectangles(steps) {
  const gl = makeContext();
  const { create } = await import('/tools/rectangle.js');
  const corners = Int8Array.of(-127, 0, 0, 0, 0, 0, 0, 0, -127, 127, 0, 0, 0, 127, 0, 0);
  for (const { options, color, depth = 0.5, pass = null } of steps) {
    const attributes = { packed: makeBuffer(gl, gl.ARRAY_BUFFER, corners) };
    const indices = { buffer: makeBuffer(gl, gl.ELEMENT_ARRAY_BUFFER, Uint16Array.of(0, 1, 2, 3)), format: 'uint16' };
    create(gl, {
      ...options,
      primitive: { topology: 'triangle-strip', ...options?.primitive },
      attributes: { corner: { format: 'snorm8x2', buffer: 'packed' } },
      constants: { depth },
    }).draw(pass, { attributes, indices, count: 4, resources: { color: makeBuffer(gl, gl.UNIFORM_BUFFER, Float32Array.from(color)) } });
  }
  const pixel = new Uint8Array(4);
  gl.readPixels(2, SIZE - 3, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, pixel);
  if (gl.getError()) throw new Error('WebGL reported an error');
  return [...pixel];
}

/** Draws a strip of four triangles, culling back faces, and gives a byte from inside each. */
export async function drawStrip(order) {
  const gl = makeContext(['WEBGL_provoking_vertex']);
  const { create } = await import('/tools/strip.js');
  const indices = order && { buffer: makeBuffer(gl, gl.ELEMENT_ARRAY_BUFFER, Uint16Array.from(order)), format: 'uint16' };
  create(gl, { primitive: { topology: 'triangle-strip', cullMode: 'back' } }).draw(null, { indices, count: order?.length ?? 6 });
  const row = new Uint8Array(4 * SIZE);
  gl.readPixels(0, SIZE / 2, SIZE, 1, gl.RGBA, gl.UNSIGNED_BYTE, row);
  return [8, 24, 40, 56].map((x) => row[4 * x]);
}
