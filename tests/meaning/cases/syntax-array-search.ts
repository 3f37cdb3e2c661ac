// A search stops at its answer, and `find` gives the element itself.
// expect: 2219, 2323
import { d } from 'typegpu';

export const f = (k: number) => {
  'use gpu';
  const points = [d.vec2f(1, 2), d.vec2f(2, 3)];
  const point = points.find((p) => p.x > k);
  if (point) point.y = 9;
  let calls = 0;
  const index = [1, 2, 3].findIndex((x) => ++calls > 0 && x > k);
  return points[1].y + index * 10 + calls * 100 + [k, 5, 1].indexOf(1, 1) * 1000;
};
