// A difference of u32s is signed where the code asks for its sign.
// expect: 141, 32
import { d } from 'typegpu';

export const f = (k: number) => {
  'use gpu';
  const count = d.u32(k);
  let passes = 0;
  for (let i = count - 1; i >= 0 && passes < 9; i--) passes++;
  return passes + Math.abs(count - 5) * 10 + (count - 2 < 0 ? 100 : 0) + Math.max(count - 3, 0);
};
