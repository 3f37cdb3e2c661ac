// A variable that starts from a literal takes a u32 whole.
// expect: -96, 204
import { d } from 'typegpu';

export const f = (k: number) => {
  'use gpu';
  let hash = 0;
  hash = d.u32(k) + 4000000000;
  let best = -1;
  if (k > 1) best = d.u32(k);
  return hash / 1000000000 + best * 100;
};
