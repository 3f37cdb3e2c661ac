// outcomes: specialized, specialized, specialized, specialized
// Each function has one plain call, and others that give it other values.
import { output } from './lib/harness.ts';

export async function run(root) {
  const out = output(root);

  function countDown(n: number) {
    root.createGuardedComputePipeline(() => { 'use gpu'; out.$[0] += n; }).dispatchThreads();
    if (n > 1) countDown(n - 1);
  }

  function offered(n: number) {
    root.createGuardedComputePipeline(() => { 'use gpu'; out.$[1] += n; }).dispatchThreads();
  }

  class Level {
    constructor(size: number) {
      root.createGuardedComputePipeline(() => { 'use gpu'; out.$[2] += size; }).dispatchThreads();
      this.next = size > 1 && new Level(size / 2);
    }
  }

  class Brush {
    constructor(readonly width: number) {}
    resized(width: number) { return new this.constructor(width); }
    paint() {
      const { width } = this;
      root.createGuardedComputePipeline(() => { 'use gpu'; out.$[3] += width; }).dispatchThreads();
      return this;
    }
  }

  countDown(3);
  offered(1);
  globalThis.commands = { offered };
  Function('commands.offered(10)')();
  new Brush(1).paint().resized(5).paint();
  return [new Level(4).next !== false, await out.read()];
}
