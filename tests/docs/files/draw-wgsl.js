// What an example of drawing with WebGPU takes for granted.
const device = await (await navigator.gpu.requestAdapter()).requestDevice();
const format = 'rgba8unorm';
const depthStencil = { format: 'depth24plus', depthWriteEnabled: true, depthCompare: 'less' };
const textureOf = (kind) => device.createTexture({ size: [4, 4], format: kind, usage: GPUTextureUsage.RENDER_ATTACHMENT | GPUTextureUsage.TEXTURE_BINDING });
const [position, normal, uv, indices] = [0, 1, 2, 3].map(() => device.createBuffer({ size: 64, usage: GPUBufferUsage.VERTEX | GPUBufferUsage.INDEX }));
const [time, viewProj, model, tint] = [0, new Float32Array(16), new Float32Array(16), [1, 1, 1]];
const [image, linear, count] = [textureOf(format), device.createSampler(), 3];

device.pushErrorScope('validation');
const encoder = device.createCommandEncoder();
const pass = encoder.beginRenderPass({
  colorAttachments: [{ view: textureOf(format).createView(), loadOp: 'clear', storeOp: 'store' }],
  depthStencilAttachment: { view: textureOf(depthStencil.format).createView(), depthLoadOp: 'clear', depthStoreOp: 'store', depthClearValue: 1 },
});

// EXAMPLE

pass.end();
device.queue.submit([encoder.finish()]);
export const error = (await device.popErrorScope())?.message ?? null;
