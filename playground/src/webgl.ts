// Draws with WebGL 2.
import { geometryFor } from './mesh.ts';
import type { Drawable } from './protocol.ts';
import { BACKGROUND, type Create, mapValues, type Painter, type Renderer, type Uniforms } from './renderer.ts';
import { IMAGE_SIZE, image, resourcesFor } from './resources.ts';

class WebGl implements Renderer {
  readonly title = 'WebGL 2';
  readonly canvas;
  readonly #gl;
  readonly #texture;
  readonly #sampler;

  constructor(gl: WebGL2RenderingContext) {
    this.#gl = gl;
    this.canvas = gl.canvas as OffscreenCanvas;
    this.#texture = gl.createTexture();
    gl.bindTexture(gl.TEXTURE_2D, this.#texture);
    gl.texStorage2D(gl.TEXTURE_2D, 1, gl.RGBA8, IMAGE_SIZE, IMAGE_SIZE);
    gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, 0, IMAGE_SIZE, IMAGE_SIZE, gl.RGBA, gl.UNSIGNED_BYTE, image);
    this.#sampler = gl.createSampler();
    gl.samplerParameteri(this.#sampler, gl.TEXTURE_MIN_FILTER, gl.LINEAR);
  }

  isLost = () => this.#gl.isContextLost();

  async prepare(drawable: Drawable, create: Create, constants: object, first: Uniforms): Promise<Painter> {
    const gl = this.#gl;
    const { columns, indices, instances, options } = geometryFor(drawable);
    const buffers = mapValues(Object.entries(first), (data) => this.#upload(data, gl.UNIFORM_BUFFER));
    const resources = resourcesFor(drawable, this.#texture, this.#sampler, buffers);
    const program = create(gl, { ...options, constants });
    const attributes = mapValues(columns, (data) => this.#upload(data, gl.ARRAY_BUFFER));
    const indexBuffer = this.#upload(indices, gl.ELEMENT_ARRAY_BUFFER);
    const call = { attributes, resources, indices: indexBuffer, count: indices.length, instances };
    return {
      paint: async (inputs, uniforms) => {
        for (const [name, data] of Object.entries(uniforms)) this.#upload(data, gl.UNIFORM_BUFFER, buffers[name]);
        this.#clear();
        program.draw(null, { ...call, inputs });
        const error = gl.getError();
        if (error) throw new Error(`WebGL refuses the draw, with error 0x${error.toString(16)}`);
      },
      destroy() {
        gl.deleteProgram(program.program ?? null);
        for (const buffer of [indexBuffer, ...Object.values(attributes), ...Object.values(buffers)]) gl.deleteBuffer(buffer);
      },
    };
  }

  #upload(data: ArrayBufferView<ArrayBuffer>, target: number, buffer = this.#gl.createBuffer()) {
    this.#gl.bindBuffer(target, buffer);
    this.#gl.bufferData(target, data, this.#gl.STATIC_DRAW);
    return buffer;
  }

  #clear() {
    const gl = this.#gl;
    gl.viewport(0, 0, this.canvas.width, this.canvas.height);
    gl.depthMask(true);
    gl.clearColor(...BACKGROUND);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
  }
}

export async function openWebGl(): Promise<Renderer | undefined> {
  const gl = new OffscreenCanvas(1, 1).getContext('webgl2', { alpha: false });
  return gl ? new WebGl(gl) : undefined;
}
