// A function given to a shell needs no directive, and casts what it takes and gives.
// expect: 74, 76
import { d, tgpu } from 'typegpu';

const rounded = tgpu.fn([d.u32, d.f32], d.i32)((count, share) => count * share); // warning

export const f = (k: number) => {
  'use gpu';
  return rounded(k + 2, 1.6) + rounded(d.u32(7.9), 1) * 10;
};
