// A result that nothing reads may be there on some paths only.
// expect: 41, 3
import { d } from 'typegpu';

const step = (v: d.v2f) => {
  'use gpu';
  if (v.x > 1) return v.x++;
  v.y = 4;
};

export const f = (k: number) => {
  'use gpu';
  const v = d.vec2f(k, 0);
  step(v);
  [1, 2].forEach((x) => x > k && step(v));
  return v.x + v.y * 10;
};
