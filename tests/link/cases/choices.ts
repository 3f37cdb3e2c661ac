// outcomes: specialized, specialized, specialized
import { d, tgpu } from 'typegpu';
import { output } from './lib/harness.ts';

const OPERATIONS = {
  once: (x: number) => { 'use gpu'; return x + 1; },
  twice: tgpu.fn([d.f32], d.f32)((x) => x * 2),
  text: tgpu.fn([d.f32], d.f32)`(x) { return x * 7; }`,
};
const operationSlot = tgpu.slot(OPERATIONS.once);

export async function run(root, { mode, flag }) {
  const out = output(root);
  root.createGuardedComputePipeline(() => { 'use gpu'; out.$[0] = OPERATIONS[mode](d.f32(5)); }).dispatchThreads();
  for (const operation of Object.values(OPERATIONS)) {
    root.with(operationSlot, operation)
      .createGuardedComputePipeline(() => { 'use gpu'; out.$[1] += operationSlot.$(d.f32(3)); })
      .dispatchThreads();
  }
  const factor = tgpu.lazy(() => (flag ? 11 : 13));
  root.createGuardedComputePipeline(() => { 'use gpu'; out.$[2] = factor.$; }).dispatchThreads();
  return out.read();
}
