// Booleans count as 0 and 1.
// expect: 12, 2100.75
import { d } from 'typegpu';

export const f = (k: number) => {
  'use gpu';
  const big = k > 1;
  return +big * 100 + (big ? 0.5 : 2) + Number(!big) * 10 + (big + big) * 1000 + d.f32(big) / 4 + (big === 1 ? 7 : 0);
};
