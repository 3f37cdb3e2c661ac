// An integer vector divides as integers, and takes a number's fraction only in a product.
// expect: 2609.87, 6620.87
import { d } from 'typegpu';

export const f = (k: number) => {
  'use gpu';
  const v = d.vec2i(7 * k, -9);
  const halved = v / 2;
  const scaled = v * 1.5; // warning
  return halved.x * 1000 + halved.y * 100 + scaled.x + scaled.y / 100;
};
