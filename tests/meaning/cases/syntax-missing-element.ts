// An element that is asked about is missing when its index is out of range.
// expect: 3713.5, 7387
import { d } from 'typegpu';

export const f = (k: number) => {
  'use gpu';
  const items = [1, 2, 3];
  const points = [d.vec2f(0.5), d.vec2f(1.5)];
  const before = items[k - 2];
  const point = points[k * 2 - 2];
  const tens = before === undefined ? 10 : 80;
  return (items[k + 1] ?? 7) * 1000 + (items[k / 2] === undefined ? 700 : 300) + tens + (items.at(k + 1) ?? 7) + (point ? point.x : 0);
};
