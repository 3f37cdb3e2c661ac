// outcomes: specialized
// Host code that runs though no call names it, or whose result has no use.
import { GAIN } from './lib/announced.ts';
import { events } from './lib/events.ts';
import { output } from './lib/harness.ts';

const lock = { with: (action) => action() };
const twice = (x: number) => x * 2;
const speaker = { word: () => 'cast', speak() { events.push(this.word()); } };
const file = { close: () => events.push('closed'), [Symbol.dispose]() { this.close(); } };

export async function run(root, input) {
  const out = output(root);
  const grid = { side: () => twice(input.count), get area() { return this.side() ** 2; } };
  root.createGuardedComputePipeline(() => {
    'use gpu';
    out.$[0] = grid.area * GAIN;
  }).dispatchThreads();
  lock.with(() => events.push('locked'));
  (speaker.speak as () => void)();
  {
    using _opened = file;
  }
  return [events, await out.read()];
}
