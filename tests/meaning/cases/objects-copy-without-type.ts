// A literal that the GPU has no type for is copied member by member, and its functions are shared.
// expect: 1283, 2286
import { d } from 'typegpu';

export const f = (k: number) => {
  'use gpu';
  const shape = { size: k, corners: [d.vec2i(k, 2)], scale: (x: number) => x * 3 };
  const other = shape.copy();
  other.size = 7;
  other.corners[0].y = 8;
  return shape.size * 1000 + shape.corners[0].y * 100 + other.corners[0].y * 10 + other.scale(k);
};
