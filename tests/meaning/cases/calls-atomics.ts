// Atomics and runtime-sized arrays.
// expect: 554, 34 as in TypeGPU
import { d, std, tgpu } from 'typegpu';

const root = await tgpu.init();
const bins = root.createMutable(d.arrayOf(d.atomic(d.u32), 4));

export const f = (k: number) => {
  'use gpu';
  std.atomicAdd(bins.$[k], 5);
  const before = std.atomicMax(bins.$[1], 3);
  return before * 100 + std.atomicLoad(bins.$[1]) * 10 + bins.$.length;
};
