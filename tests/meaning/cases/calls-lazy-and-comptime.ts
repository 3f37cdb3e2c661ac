// `lazy` is computed for each value of the slots that it reads.
// expect: 933.5, 1358.5 as in TypeGPU
import { d, std, tgpu } from 'typegpu';

const size = tgpu.slot(2);
const squared = tgpu.lazy(() => size.$ * size.$);
const label = tgpu.comptime((name: string, n: number) => name.length + n);
const scaled = tgpu.fn([d.i32], d.i32)((x) => {
  'use gpu';
  return x * squared.$ + label('abc', size.$);
});
const larger = scaled.with(size, 5);

export const f = (k: number) => {
  'use gpu';
  return scaled(k) * 100 + larger(k) + (std.isBeingTranspiled() ? 0.5 : 0);
};
