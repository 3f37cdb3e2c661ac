// outcomes: compiled
// result: [4, 6, 0, 0]
import { d, tgpu } from 'typegpu';
import { cpu } from 'tercet';
import { output } from './lib/harness.ts';

const sourceSlot = tgpu.slot(() => { 'use gpu'; return d.f32(0); });

export async function run(root) {
  const out = output(root);
  let level = 1.5;
  const pipeline = root
    .with(sourceSlot, () => { 'use gpu'; return cpu(level * 2); })
    .createGuardedComputePipeline(() => { 'use gpu'; out.$[d.u32(sourceSlot.$() / 5)] = sourceSlot.$(); });
  for (level of [2, 3]) pipeline.dispatchThreads();
  return [await out.read()];
}
