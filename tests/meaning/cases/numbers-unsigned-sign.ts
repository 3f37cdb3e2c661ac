// The sign that JavaScript gives to a bit operator would show here.
// expect: 0, 1
import { d } from 'typegpu';

export const f = (k: number) => {
  'use gpu';
  const bit = d.u32(k - 1);
  const high = bit << 31; // warning
  return d.u32(high) > 5 ? 1 : 0;
};
