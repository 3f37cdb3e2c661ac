// Returns of several types meet in the widest.
// expect: 73, 70.25
import { d } from 'typegpu';

const pick = (n: number) => {
  'use gpu';
  if (n > 1) return n / 8;
  if (n < 0) return d.u32(7);
  return 3;
};

export const f = (k: number) => {
  'use gpu';
  return pick(k) + pick(-k) * 10;
};
