// A loop reads each element when its turn comes, unrolled or not.
// expect: 125176, 127179
import { tgpu } from 'typegpu';

export const f = (k: number) => {
  'use gpu';
  const values = [1, 2, 3];
  let digits = 0;
  for (const value of values) {
    values[2] += k;
    digits = digits * 10 + value;
  }
  for (const value of tgpu.unroll(values)) {
    values[1] = 7;
    digits = digits * 10 + value;
  }
  return digits;
};
