// A rounded quotient of two integers is exact, where an f32 would round.
// expect: 6768, 6869
import { d } from 'typegpu';

export const f = (k: number) => {
  'use gpu';
  const large = d.u32(2000000000 + k * 3);
  return (d.u32(large / 3) % 100) * 100 + (Math.floor(large / 7) % 10) * 10 + (((k + 16777217) / 1) | 0) % 10;
};
