// outcomes: compiled, compiled
import { d, tgpu } from 'typegpu';
import { output } from './lib/harness.ts';

const targetSlot = tgpu.slot();
const levelAccessor = tgpu.accessor(d.f32, 4);
const layout = tgpu.bindGroupLayout({ level: { uniform: d.f32 } });
const doubled = tgpu.lazy(() => tgpu.fn([], d.f32)(() => levelAccessor.$ * 2));
const store = tgpu.fn([d.u32])((i) => { targetSlot.$[i] = doubled.$(); });

export async function run(root) {
  const [first, second] = [output(root), output(root)];
  const storeFirst = store.with(targetSlot, first);
  const storeSecond = store.with(targetSlot, second).with(levelAccessor, root.createUniform(d.f32, 9));
  root.createGuardedComputePipeline((i) => { 'use gpu'; storeFirst(i); storeSecond(i); }).dispatchThreads(2);
  root.with(levelAccessor, () => layout.$.level)
    .pipe((configuration) => configuration.with(targetSlot, first))
    .createGuardedComputePipeline(() => { 'use gpu'; store(3); })
    .with(root.createBindGroup(layout, { level: root.createBuffer(d.f32, 21).$usage('uniform') }))
    .dispatchThreads();
  return [await first.read(), await second.read()];
}
