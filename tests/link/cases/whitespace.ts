// outcomes: compiled
// result: [-7, 18, 4.6667, 0]
import { d, tgpu } from 'typegpu';
import { output } from './lib/harness.ts';

// TypeGPU drops the whitespace from our text too.
export async function run({ device }) {
  const root = tgpu.initFromDevice({ device, unstable_minify: true });
  const out = output(root);
  const level = root.createUniform(d.vec2f, d.vec2f(3, 5));
  root.createGuardedComputePipeline(() => {
    'use gpu';
    out.$[0] = level.$.x + level.$.y * -2;
    out.$[1] = level.$.x - (-level.$.y * level.$.x);
    out.$[2] = level.$.x - (-level.$.y / level.$.x);
  }).dispatchThreads();
  return [await out.read()];
}
