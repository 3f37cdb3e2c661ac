// The rest of `Math`.
// expect: 316.6323, 310.303
import { d } from 'typegpu';

export const f = (k: number) => {
  'use gpu';
  return Math.log10(k * 100) + Math.log1p(k) + Math.expm1(k / 4) + Math.atan2(k, 3) + Math.clz32(k) * 10 + Math.sign(d.u32(k)) + Math.min(Infinity, k) + Math.abs(-k) + Math.fround(k / 3);
};
