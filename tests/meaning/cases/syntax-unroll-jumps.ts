// `break` and `continue` work in an unrolled loop.
// expect: 234.9, 1345.9
import { std, tgpu } from 'typegpu';

export const f = (k: number) => {
  'use gpu';
  let digits = 0;
  for (const i of tgpu.unroll(std.range(1, 7))) {
    if (i === k) continue;
    if (i > k + 3) break;
    digits = digits * 10 + i;
  }
  for (const i of std.range(6, 0, -3)) digits += i / 10;
  return digits;
};
