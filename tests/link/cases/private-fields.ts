// outcomes: compiled
// gone: onlyInShader
import { d, tgpu } from 'typegpu';
import { output } from './lib/harness.ts';

class Kernel {
  #out;
  #entry;
  #triple = (x: number) => { 'use gpu'; return x * 3; };

  constructor(root) {
    const out = (this.#out = output(root));
    const triple = this.#triple;
    this.#entry = tgpu.computeFn({ workgroupSize: [1] })(() => {
      const onlyInShader = triple(d.f32(2));
      out.$[0] = onlyInShader;
    });
    root.createComputePipeline({ compute: this.#entry }).dispatchWorkgroups(1);
  }

  #twice(x) {
    return this.#triple(this.#triple(x));
  }

  read = async () => [await this.#out.read(), this.#twice(1)];
}

export const run = (root) => new Kernel(root).read();
