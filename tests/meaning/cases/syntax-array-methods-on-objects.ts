// Callbacks get the elements themselves.
// expect: 1256.5, 1356.75
import { d } from 'typegpu';

const length = (v: d.v2f) => {
  'use gpu';
  return v.x + v.y;
};

export const f = (k: number) => {
  'use gpu';
  const points = [d.vec2f(k, 1), d.vec2f(2, 3)];
  points.forEach((point, i) => {
    point.y += i + 0.5;
  });
  const same = points.map((point) => point);
  same[0].x += 10;
  return points.map(length).reduce((sum, n) => sum * 100 + n) + (points.some((point) => point.x > 11) ? 0.25 : 0);
};
