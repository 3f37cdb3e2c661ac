// Draws the README's first example on a torus, with the host module that the compiler generates for it:
//
//   node scripts/picture.mjs docs/lit.png
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { PNG } from 'pngjs';
import { multiply, perspective, pose, torus } from '../examples/gallery/assets.js';
import { pages } from '../tests/docs/pages.mjs';
import { checked, device, project, tercet } from '../tests/rig.mjs';

const [WIDTH, HEIGHT, SAMPLES] = [320, 240, 4];
const FORMAT = 'rgba8unorm';
const SMOOTH_SHADING = { filterType: 2, deflateStrategy: 0 }; // stores each byte as its difference from the one above
const BACKGROUND = [0.16, 0.2, 0.32, 1];
const INPUTS = {
  time: 2.1,
  viewProj: multiply(perspective(WIDTH / HEIGHT), pose([0.06, 0.25, -3.1])),
  model: pose([0, 0, 0], -0.75, 0.35),
};

async function compileExample() {
  const { code } = pages.find(({ path }) => path === 'README.md').blocks.find(({ language }) => language === 'ts');
  const cwd = project({ 'example.ts': code, 'package.json': '{ "type": "module" }' });
  const { status, stdout, stderr } = tercet(['build', 'example.ts', '--host', 'js', '--json', '-o', '.'], { cwd });
  if (status !== 0) throw new Error(stderr);
  return import(pathToFileURL(join(cwd, `${JSON.parse(stdout).programs[0].name}.js`)));
}

/** Gives a buffer of RGBA bytes. */
function draw(gpu, create) {
  const depthStencil = { format: 'depth24plus', depthWriteEnabled: true, depthCompare: 'less' };
  const program = create(gpu, { targets: [{ format: FORMAT }], depthStencil, multisample: { count: SAMPLES } });
  const usage = GPUTextureUsage.RENDER_ATTACHMENT | GPUTextureUsage.COPY_SRC;
  const [color, depth, texture] = [[FORMAT, SAMPLES], [depthStencil.format, SAMPLES], [FORMAT, 1]].map(([format, sampleCount]) =>
    gpu.createTexture({ size: [WIDTH, HEIGHT], format, sampleCount, usage }));
  const buffer = gpu.createBuffer({ size: 4 * WIDTH * HEIGHT, usage: GPUBufferUsage.COPY_DST | GPUBufferUsage.MAP_READ });

  const encoder = gpu.createCommandEncoder();
  const views = { view: color.createView(), resolveTarget: texture.createView() };
  const pass = encoder.beginRenderPass({
    colorAttachments: [{ ...views, loadOp: 'clear', storeOp: 'store', clearValue: BACKGROUND }],
    depthStencilAttachment: { view: depth.createView(), depthLoadOp: 'clear', depthStoreOp: 'store', depthClearValue: 1 },
  });
  program.draw(pass, { ...torus(gpu, 128, 48), inputs: INPUTS });
  pass.end();
  encoder.copyTextureToBuffer({ texture }, { buffer, bytesPerRow: 4 * WIDTH }, [WIDTH, HEIGHT]);
  gpu.queue.submit([encoder.finish()]);
  return buffer;
}

const [file] = process.argv.slice(2);
if (!file) {
  console.error('usage: node scripts/picture.mjs FILE.png');
  process.exit(2);
}
const [gpu, { create }] = [await device(), await compileExample()];
const buffer = await checked(gpu, () => draw(gpu, create));
await buffer.mapAsync(GPUMapMode.READ);
const image = { width: WIDTH, height: HEIGHT, data: Buffer.from(buffer.getMappedRange()) };
writeFileSync(file, PNG.sync.write(image, SMOOTH_SHADING));
process.exit(0);
