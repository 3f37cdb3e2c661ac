// outcomes: compiled, typegpu
// generator: needed
import { d, tgpu } from 'typegpu';
import { perlin2d } from '@typegpu/noise';
import { output } from './lib/harness.ts';

export async function run(root) {
  const out = output(root);
  const configuration = perlin2d.dynamicCacheConfig();
  const layout = tgpu.bindGroupLayout({ ...configuration.layout });
  const cache = configuration.instance(root, d.vec2u(4, 4));
  root.pipe(configuration.inject(layout.$))
    .createGuardedComputePipeline((i) => { 'use gpu'; out.$[i] = perlin2d.sample(d.vec2f(d.f32(i) + 0.3, 0.6)); })
    .with(root.createBindGroup(layout, cache.bindings))
    .dispatchThreads(4);
  return out.read();
}
