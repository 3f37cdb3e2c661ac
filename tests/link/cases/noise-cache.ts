// outcomes: compiled, typegpu
// generator: needed
import { d } from 'typegpu';
import { perlin2d } from '@typegpu/noise';
import { output } from './lib/harness.ts';

export async function run(root) {
  const out = output(root);
  const cache = perlin2d.staticCache({ root, size: d.vec2u(4, 4) });
  root.pipe(cache.inject())
    .createGuardedComputePipeline((i) => { 'use gpu'; out.$[i] = perlin2d.sample(d.vec2f(d.f32(i) + 0.3, 0.6)); })
    .dispatchThreads(4);
  return out.read();
}
