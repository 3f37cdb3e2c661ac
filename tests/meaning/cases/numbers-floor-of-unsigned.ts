// A floored quotient of unsigned integers can go below zero afterwards.
// expect: -31, -21
import { d, std } from 'typegpu';

export const f = (k: number) => {
  'use gpu';
  const cell = d.u32(k);
  return Math.floor(cell / 4) - 1 + (std.floor(cell / 2) - 3) * 10;
};
