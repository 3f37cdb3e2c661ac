// Nor through a parameter or a variable.
// expect: refusal
import { d } from 'typegpu';

const origin = d.vec2f();
const nudge = (v: d.v2f) => {
  'use gpu';
  v.x += 1; // error?
};

export const f = (k: number) => {
  'use gpu';
  nudge(origin); // error?
  let current = origin;
  if (k > 1) current = d.vec2f(k);
  current.y = 2; // error?
  return origin.x + origin.y;
};
