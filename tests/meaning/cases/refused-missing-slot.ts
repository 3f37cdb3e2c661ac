// A slot that nothing binds is named.
// expect: refusal
// says: `density`
import { tgpu } from 'typegpu';

const density = tgpu.slot<number>();

export const f = (k: number) => {
  'use gpu';
  return k * density.$; // error
};
