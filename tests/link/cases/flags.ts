// outcomes: specialized, specialized
// What only an untaken branch uses need not exist, and what is only cast may be any number.
import { d, tgpu } from 'typegpu';
import { output } from './lib/harness.ts';

const fogLayout = tgpu.bindGroupLayout({ density: { uniform: d.f32 } });

export async function run(root, input: { flag: boolean; count: number; scale: number }) {
  const out = output(root);
  const [hasFog, isPlain] = [!input.flag, input.flag];
  const tint = isPlain ? undefined : root.createUniform(d.f32, 1);
  let bias: number | undefined;
  if (hasFog) bias = input.count;
  root.createGuardedComputePipeline(() => {
    'use gpu';
    out.$[0] = hasFog ? fogLayout.$.density + bias : 4;
    if (!isPlain) out.$[1] = tint.$;
  }).dispatchThreads();

  const size = input.scale * 3;
  const seed = input.count ** 21;
  const offset = input.scale - 2;
  root.createGuardedComputePipeline(() => {
    'use gpu';
    out.$[2] = d.f32((d.u32(size) + d.u32(seed)) % 1000);
    out.$[3] = d.f32(d.i32(offset));
  }).dispatchThreads();
  return out.read();
}
