// Each rounding of a negative quotient goes its own way.
// expect: -3188.25, -5363.5
import { std } from 'typegpu';

export const f = (k: number) => {
  'use gpu';
  const n = -7 * k;
  return Math.floor(n / 3) * 1000 + Math.ceil(n / 3) * 100 + Math.trunc(n / -4) * 10 + Math.floor(n / (k - 4)) + std.floor(n / 4) / 8;
};
