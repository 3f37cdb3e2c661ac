// Beside an integer vector a number loses its fraction first, but for a product.
// expect: 331505, 321404
import { d, std } from 'typegpu';

const shared = std.div(d.vec2i(7, -7), 2.5).x;

export const f = (k: number) => {
  'use gpu';
  const v = d.vec2i(7, -7);
  const x = k + 1.5;
  const quotient = v / x; // warning
  const rest = v % x; // warning
  const sum = v + x; // warning
  const difference = x - v; // warning
  return shared * 100000 + quotient.x * 10000 + rest.x * 1000 - sum.y * 100 - difference.x;
};
