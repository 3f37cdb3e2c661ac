// A hash keeps its size in a remainder by an i32 and in a comparison with one, also when a call gives it. A difference
// is still read with its sign.
// expect: 3646972, 5556054
import { d, tgpu } from 'typegpu';

const mix = tgpu.fn([d.u32], d.u32)((x) => {
  'use gpu';
  let h = x;
  h ^= h << 13;
  h ^= h >>> 17;
  h ^= h << 5;
  return h;
});

const scramble = (x: number) => {
  'use gpu';
  const h = Math.imul(x, 747796405);
  return (h ^ (h >>> 9)) >>> 0;
};

const wrap = (x: number, size: number) => {
  'use gpu';
  return ((x % size) + size) % size;
};

export const f = (k: number) => {
  'use gpu';
  let digits = wrap(d.u32(k) - 3, k + 4);
  for (let i = 3; i < 6; i++) {
    const seed = d.u32(k * 100000 + i * 7777);
    const cell = d.u32((-k * 73856093) ^ (i * 19349663));
    digits = digits * 100 + (mix(seed) % i) + (scramble(k + i) % i) * 5 + (cell % i) * 2 + (mix(seed) > i ? 50 : 0);
  }
  return digits;
};
