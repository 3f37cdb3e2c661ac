// A class has its base where a function has its parameters.
import { d, tgpu } from 'typegpu';

export const main = tgpu.computeFn({ workgroupSize: [1], in: { i: d.builtin.localInvocationIndex } })(class extends Missing {});
export const code = tgpu.resolve([tgpu.fn([d.f32], d.f32)(class extends Missing {}), class extends Missing {}]);
export const caller = tgpu.computeFn({ workgroupSize: [1] })(() => {
  'use gpu';
  tgpu.fn(class extends Missing {})(1);
});
