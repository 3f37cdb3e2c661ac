// `===` on objects, and a swizzle as a target.
// expect: refusal
// says: std.allEq
import { d } from 'typegpu';

export const f = (k: number) => {
  'use gpu';
  const a = d.vec2f(k);
  a.xy = d.vec2f(1); // error
  return a === d.vec2f(1) ? 1 : 0; // error
};
