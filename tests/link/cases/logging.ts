// outcomes: typegpu
// generator: needed, logging
import { d } from 'typegpu';
import { output } from './lib/harness.ts';

export async function run(root) {
  const out = output(root);
  root.createGuardedComputePipeline((i) => {
    'use gpu';
    if (i > 5) console.log(i);
    out.$[i] = d.f32(i);
  }).dispatchThreads(4);
  return out.read();
}
