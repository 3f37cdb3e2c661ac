// A vector of booleans is true whatever it holds, which gets a warning.
// expect: 10, 11
import { d, std } from 'typegpu';

export const f = (k: number) => {
  'use gpu';
  const above = std.gt(d.vec2f(k), d.vec2f(1));
  const always = above ? 10 : 0; // warning
  return always + (std.all(above) ? 1 : 0);
};
