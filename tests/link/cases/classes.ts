// outcomes: specialized, compiled
import { d } from 'typegpu';
import { output } from './lib/harness.ts';

class Counter {
  #out;
  readonly parts;
  readonly pipeline;
  static STEP = 2;

  constructor(private root, private readonly start: number) {
    this.#out = output(root);
    this.parts = { bias: root.createUniform(d.f32, 0.25) };
    const [out, { bias }, first] = [this.#out, this.parts, this.start];
    this.pipeline = root.createGuardedComputePipeline((i) => {
      'use gpu';
      out.$[i] = d.f32(first + i * Counter.STEP) + bias.$;
    });
  }

  bump = () => {
    'use gpu';
    this.#out.$[3] = this.parts.bias.$;
  };

  async read() {
    this.pipeline.dispatchThreads(3);
    this.root.createGuardedComputePipeline(this.bump).dispatchThreads();
    return this.#out.read();
  }
}

export const run = async (root) => [await new Counter(root, 10).read(), await new Counter(root, 20).read()];
