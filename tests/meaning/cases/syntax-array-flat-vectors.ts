// A vector is an array to `flat`, `flatMap` and `concat`, in host code and on the GPU.
// expect: 43432, 43434
import { d } from 'typegpu';

const corners = [d.vec2f(1, 2), d.vec2f(3, 4)];
const [flat, joined] = [corners.flat(), [0].concat(corners[0])];

export const f = (k: number) => {
  'use gpu';
  const pairs = [k, 5].flatMap((x) => d.vec2i(x, x * 2));
  return flat.length * 10000 + joined.length * 1000 + pairs.length * 100 + flat[2] * 10 + pairs[1];
};
