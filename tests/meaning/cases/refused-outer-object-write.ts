// The app's objects cannot be written, by any name.
// expect: refusal
import { d, tgpu } from 'typegpu';

const origin = d.vec2f();
const table = [1, 2, 3];
const primes = tgpu.const(d.arrayOf(d.vec2i, 2), [d.vec2i(2), d.vec2i(3)]);

export const f = (k: number) => {
  'use gpu';
  const alias = origin;
  alias.x = k; // error
  table[k] = 0; // error
  const prime = primes.$[k - 1];
  prime.x = 0; // error
  return origin.x;
};
