// outcomes: specialized
import { d } from 'typegpu';
import { output } from './lib/harness.ts';

const adding = (root, from, to) => root.createGuardedComputePipeline((i) => {
  'use gpu';
  to.$[i] += from.$[i] + d.f32(i);
});

export async function run(root) {
  const [first, second] = [output(root), output(root)];
  adding(root, first, first).dispatchThreads(4);
  adding(root, first, second).dispatchThreads(3);
  adding(root, second, first).dispatchThreads(4);
  return [await first.read(), await second.read()];
}
