// Draws the example that the address names (`?phong`), with only the modules that `tercet build --host js` wrote.
// `&time=2` stops the clock.
import { scenes } from './scenes.js';

const query = new URLSearchParams(location.search);
const name = [...query.keys()].find((key) => key in scenes) ?? 'textured';
document.querySelector('nav').innerHTML = Object.keys(scenes).map((key) => `<a href="?${key}">${key}</a>`).join('');

const device = await (await navigator.gpu.requestAdapter()).requestDevice();
const canvas = document.querySelector('canvas');
const context = canvas.getContext('webgpu');
const format = navigator.gpu.getPreferredCanvasFormat();
context.configure({ device, format });

const depthStencil = { format: 'depth24plus', depthWriteEnabled: true, depthCompare: 'less' };
const depth = device.createTexture({ size: canvas, format: depthStencil.format, usage: GPUTextureUsage.RENDER_ATTACHMENT });
const load = async (program, options) =>
  (await import(`../../build/examples/${program}.js`)).create(device, { targets: [{ format }], depthStencil, ...options });
const scene = await scenes[name]({ device, format, load, aspect: canvas.width / canvas.height });

function frame(milliseconds) {
  const time = query.has('time') ? Number(query.get('time')) : milliseconds / 1000;
  const encoder = device.createCommandEncoder();
  scene.prepare?.(encoder, time);
  const view = context.getCurrentTexture().createView();
  const pass = encoder.beginRenderPass({
    colorAttachments: [{ view, loadOp: 'clear', storeOp: 'store', clearValue: [0.08, 0.09, 0.11, 1] }],
    depthStencilAttachment: { view: depth.createView(), depthLoadOp: 'clear', depthStoreOp: 'store', depthClearValue: 1 },
  });
  scene.draw(pass, time);
  pass.end();
  device.queue.submit([encoder.finish()]);
  canvas.dataset.frames = Number(canvas.dataset.frames ?? 0) + 1;
  device.queue.onSubmittedWorkDone().then(() => requestAnimationFrame(frame));
}
requestAnimationFrame(frame);
