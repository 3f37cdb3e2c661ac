// For each example, a function that sets it up and returns what draws a frame.
import { multiply, perspective, pose, texture, torus, upload } from './assets.js';

const EYE = [0, 0, 5];
const VIEW = pose([0, 0, -5]);
const cameraFor = (aspect) => ({ viewProj: multiply(perspective(aspect), VIEW), position: EYE });
const tumbling = (time, x = 0) => pose([x, 0, 0], 0.7 * time, 0.4 * time);

function surfaces(device) {
  const wave = (turns) => Math.sin(16 * Math.PI * turns);
  return {
    image: texture(device, (u, v) => (wave(u / 2 + 0.002) * wave(v / 2 + 0.002) > 0 ? [0.95, 0.95, 0.95] : [0.35, 0.35, 0.35])),
    bumps: texture(device, (u, v) => [0.5 + 0.25 * wave(u), 0.5 + 0.25 * wave(v), 1]),
    linear: device.createSampler({ magFilter: 'linear', minFilter: 'linear', addressModeU: 'repeat', addressModeV: 'repeat' }),
  };
}

/** A scene of one torus for each element of what `inputsAt` gives. */
const tori = (name, inputsAt) => async ({ device, load, aspect }) => {
  const [program, mesh, resources, camera] = [await load(name), torus(device), surfaces(device), cameraFor(aspect)];
  return {
    draw(pass, time) {
      for (const inputs of inputsAt(time))
        program.draw(pass, { ...mesh, resources, inputs: { time, camera, viewProj: camera.viewProj, model: tumbling(time), ...inputs } });
    },
  };
};

async function shadowed({ device, load, aspect }) {
  const depthStencil = { format: 'depth32float', depthWriteEnabled: true, depthCompare: 'less', depthBiasSlopeScale: 2 };
  const usage = GPUTextureUsage.RENDER_ATTACHMENT | GPUTextureUsage.TEXTURE_BINDING;
  const shadowMap = device.createTexture({ size: [1024, 1024], format: depthStencil.format, usage }).createView();
  const resources = { shadowMap, nearer: device.createSampler({ compare: 'less', magFilter: 'linear' }) };
  const [caster, receiver, mesh] = [await load('caster', { depthStencil }), await load('shadowed'), torus(device)];
  const orthographic = [0.3, 0, 0, 0, 0, 0.3, 0, 0, 0, 0, -0.1, 0, 0, 0, 0.5, 1];
  const sun = { viewProj: multiply(orthographic, pose([0, 0, 0], 0, -0.6)), direction: [-Math.sin(0.6), 0, -Math.cos(0.6)], color: [1, 0.95, 0.85] };
  const models = (time) => [pose([-0.6, 0, -1], 0, 0.3, 1.4), pose([1, 0.2, 1], time, 0.5, 0.6)];
  const { viewProj } = cameraFor(aspect);
  return {
    prepare(encoder, time) {
      const depthStencilAttachment = { view: shadowMap, depthLoadOp: 'clear', depthStoreOp: 'store', depthClearValue: 1 };
      const pass = encoder.beginRenderPass({ colorAttachments: [], depthStencilAttachment });
      for (const model of models(time)) caster.draw(pass, { ...mesh, inputs: { sun, model } });
      pass.end();
    },
    draw(pass, time) {
      for (const model of models(time)) receiver.draw(pass, { ...mesh, resources, inputs: { viewProj, sun, model, albedo: [0.8, 0.7, 0.5] } });
    },
  };
}

async function particles({ device, format, load, aspect }) {
  const added = { srcFactor: 'one', dstFactor: 'one' };
  const program = await load('particles', {
    targets: [{ format, blend: { color: added, alpha: added } }],
    depthStencil: { format: 'depth24plus', depthWriteEnabled: false },
    primitive: { topology: 'triangle-strip' },
  });
  const instances = 600;
  const each = (make) => upload(device, Float32Array.from(Array.from({ length: instances }, (_, i) => make(i)).flat()));
  const attributes = {
    uv: upload(device, Float32Array.of(0, 0, 1, 0, 0, 1, 1, 1)),
    velocity: each((i) => [2.5 * Math.sin(i * i), 3.6 + Math.sin(5 * i), Math.cos(i * i)]),
    paint: each((i) => [1, 0.7 + 0.2 * Math.sin(i), 0.35]),
    phase: each((i) => i / instances),
  };
  const camera = { view: pose([0, -1.2, -5]), projection: perspective(aspect) };
  const inputsAt = (time) => ({ camera, time, lifetime: 2.5, size: 0.09, smoke: [0.1, 0.15, 0.3] });
  return { draw: (pass, time) => program.draw(pass, { attributes, count: 4, instances, inputs: inputsAt(time) }) };
}

const lamp = { position: [3, 3, 5], color: [1, 0.95, 0.85], ambient: [0.15, 0.15, 0.2], power: 1 };
const lamps = [[3, 3, 4], [-4, 2, 3], [0, -4, 2], [2, 0, -4]].map((position, i) => ({ position, color: [1, 1 - i / 8, 1 - i / 5], power: 500 }));

export const scenes = {
  lit: tori('lit', () => [{}]),
  textured: tori('textured', (time) => [
    { model: tumbling(time, -1.7), tint: [1, 0.45, 0.2] },
    { model: tumbling(-time, 1.7), tint: [0.2, 0.55, 1] },
  ]),
  phong: tori('phong', () => [{ lamp, material: { color: [0.8, 0.2, 0.2], gloss: 0.7, smoothness: 0.5 } }]),
  pbr: tori('pbr', (time) => [0, 1].map((metallic) => ({
    lamps, model: tumbling(time, 3.4 * metallic - 1.7), material: { albedo: [0.9, 0.55, 0.15], metallic, roughness: 0.4 },
  }))),
  bumpy: tori('bumpy', (time) => [{ lamp, tiling: { scale: [1, 1], offset: [0.05 * time, 0] } }]),
  skinned: tori('skinned', (time) => [{
    bones: [0, 1, 2, 3].map((i) => pose([0, 0, 0], 0.5 * Math.sin(2 * time + 2 * i) - 0.5, 0, 1 + 0.25 * Math.sin(3 * time + i))),
    sky: { above: [1, 1, 1], below: [0.15, 0.1, 0.2] },
    albedo: [0.5, 0.9, 0.6],
  }]),
  shadowed,
  particles,
};
