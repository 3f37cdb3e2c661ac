// Draws with WebGPU.
import { geometryFor } from './mesh.ts';
import type { Drawable } from './protocol.ts';
import { BACKGROUND, type Create, mapValues, type Painter, type Renderer, type Uniforms } from './renderer.ts';
import { IMAGE_SIZE, image, resourcesFor } from './resources.ts';

const FORMAT = 'rgba8unorm';
const SAMPLES = 4;
const SAMPLER = { magFilter: 'linear', minFilter: 'linear', addressModeU: 'repeat', addressModeV: 'repeat' } as const;

class WebGpu implements Renderer {
  readonly title = 'WebGPU';
  readonly canvas = new OffscreenCanvas(1, 1);
  readonly #context = this.canvas.getContext('webgpu') as GPUCanvasContext;
  readonly #device;
  readonly #texture;
  readonly #sampler;
  #attachments: GPUTexture[] = [];
  #isLost = false;

  constructor(device: GPUDevice) {
    this.#device = device;
    device.lost.then(() => (this.#isLost = true));
    this.#context.configure({ device, format: FORMAT });
    const size = [IMAGE_SIZE, IMAGE_SIZE];
    const usage = GPUTextureUsage.TEXTURE_BINDING | GPUTextureUsage.COPY_DST;
    this.#texture = device.createTexture({ size, format: FORMAT, usage });
    device.queue.writeTexture({ texture: this.#texture }, image, { bytesPerRow: 4 * IMAGE_SIZE }, size);
    this.#sampler = device.createSampler(SAMPLER);
  }

  isLost = () => this.#isLost;

  async prepare(drawable: Drawable, create: Create, constants: object, first: Uniforms): Promise<Painter> {
    const { columns, indices, instances, options } = geometryFor(drawable);
    const buffers = mapValues(Object.entries(first), (data) => this.#upload(data, GPUBufferUsage.UNIFORM));
    const resources = resourcesFor(drawable, this.#texture, this.#sampler, buffers);
    const program = await this.#checked(() => create(this.#device, { ...options, constants, multisample: { count: SAMPLES } }));
    const attributes = mapValues(columns, (data) => this.#upload(data, GPUBufferUsage.VERTEX));
    const indexBuffer = this.#upload(indices, GPUBufferUsage.INDEX);
    const call = { attributes, resources, indices: indexBuffer, count: indices.length, instances };
    return {
      paint: async (inputs, uniforms) => {
        for (const [name, data] of Object.entries(uniforms)) this.#device.queue.writeBuffer(buffers[name]!, 0, data);
        await this.#checked(() => this.#render((pass) => program.draw(pass, { ...call, inputs })));
        await this.#device.queue.onSubmittedWorkDone();
      },
      destroy() {
        for (const buffer of [indexBuffer, ...Object.values(attributes), ...Object.values(buffers)]) buffer.destroy();
      },
    };
  }

  /** Throws the first validation error that `work` causes. */
  async #checked<Result>(work: () => Result) {
    this.#device.pushErrorScope('validation');
    const result = (async () => work())();
    const [, error] = await Promise.all([result, this.#device.popErrorScope()]);
    if (error) throw new Error(`WebGPU refuses it: ${error.message.split('\n')[0]!.replace(/\.$/, '')}`);
    return result;
  }

  #upload(data: ArrayBufferView<ArrayBuffer>, usage: number) {
    const buffer = this.#device.createBuffer({ size: data.byteLength, usage: usage | GPUBufferUsage.COPY_DST });
    this.#device.queue.writeBuffer(buffer, 0, data);
    return buffer;
  }

  /** Views of a colour and a depth texture that are as large as the canvas. */
  #targets() {
    const { width, height } = this.canvas;
    if (this.#attachments[0]?.width !== width || this.#attachments[0].height !== height) {
      for (const texture of this.#attachments) texture.destroy();
      const shape = { size: [width, height], sampleCount: SAMPLES, usage: GPUTextureUsage.RENDER_ATTACHMENT };
      this.#attachments = ([FORMAT, 'depth24plus'] as const).map((format) => this.#device.createTexture({ ...shape, format }));
    }
    return this.#attachments.map((texture) => texture.createView()) as [GPUTextureView, GPUTextureView];
  }

  #render(draw: (pass: GPURenderPassEncoder) => void) {
    const [colour, depth] = this.#targets();
    const resolveTarget = this.#context.getCurrentTexture().createView();
    const encoder = this.#device.createCommandEncoder();
    const pass = encoder.beginRenderPass({
      colorAttachments: [{ view: colour, resolveTarget, loadOp: 'clear', storeOp: 'discard', clearValue: [...BACKGROUND] }],
      depthStencilAttachment: { view: depth, depthLoadOp: 'clear', depthStoreOp: 'discard', depthClearValue: 1 },
    });
    draw(pass);
    pass.end();
    this.#device.queue.submit([encoder.finish()]);
  }
}

export async function openWebGpu(): Promise<Renderer | undefined> {
  const adapter = await navigator.gpu?.requestAdapter();
  const requiredFeatures = [...(adapter?.features ?? [])] as GPUFeatureName[];
  const device = await adapter?.requestDevice({ requiredFeatures }).catch(() => undefined);
  return device && new WebGpu(device);
}
