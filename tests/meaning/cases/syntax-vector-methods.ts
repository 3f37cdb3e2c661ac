// A vector has the methods of an array that only visit its components.
// expect: 68136, 78035
import { d } from 'typegpu';

export const f = (k: number) => {
  'use gpu';
  const v = d.vec3i(k, 2, 3);
  let weighted = 0;
  v.forEach((x, i) => (weighted += x * i));
  const tests = (v.every((x) => x > 1) ? 1 : 0) + (v.some((x) => x === 1) ? 2 : 0) + (v.includes(3) ? 4 : 0);
  return v.reduce((a, b) => a + b) * 10000 + weighted * 1000 + v.indexOf(2) * 100 + v.at(-1) * 10 + tests;
};
