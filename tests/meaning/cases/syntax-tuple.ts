// An array of mixed types can be returned and taken apart.
// expect: 3007, 3130.5
import { d } from 'typegpu';

const trace = (x: number): [number, d.v2f, boolean] => {
  'use gpu';
  if (x > 1) return [x / 4, d.vec2f(x, 3), true];
  return [7, d.vec2f(), false];
};

export const f = (k: number) => {
  'use gpu';
  const [distance, point, hit] = trace(k);
  return distance + point.y * 10 + (hit ? 100 : 0) + trace(3).length * 1000;
};
