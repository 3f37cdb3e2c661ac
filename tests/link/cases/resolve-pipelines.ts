// outcomes: specialized, typegpu, typegpu
// generator: needed
import { d, tgpu } from 'typegpu';
import { output } from './lib/harness.ts';

export async function run(root, { scale }) {
  const out = output(root);
  const store = (i, value) => tgpu.computeFn({ workgroupSize: [1] })(() => { out.$[i] = d.f32(value); });
  const alone = root.createComputePipeline({ compute: store(0, scale) });
  const together = root.createComputePipeline({ compute: store(1, scale * 2) });
  const texts = [tgpu.resolve([alone]), tgpu.resolve([together, store(2, 1)])];
  for (const code of texts) root.device.createShaderModule({ code });
  for (const pipeline of [alone, together]) pipeline.dispatchWorkgroups(1);
  return [await out.read(), texts.map((text) => text.match(/@compute/g).length)];
}
