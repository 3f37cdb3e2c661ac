// A count to unroll can be an argument.
// expect: 1003, 2006
import { std, tgpu } from 'typegpu';

const series = (x: number, terms: number) => {
  'use gpu';
  let sum = 0;
  for (const i of tgpu.unroll(std.range(terms))) sum += x * i;
  return sum;
};

export const f = (k: number) => {
  'use gpu';
  return series(k, 3) + series(k, 5) * 100;
};
