// An error in a callee names the calls that led there.
// expect: refusal
// says: note: `inner` is called here
// says: note: `outer` is called here
import { d } from 'typegpu';

const inner = (v: d.v2f) => {
  'use gpu';
  return v + d.vec3f(1); // error
};
const outer = (x: number) => {
  'use gpu';
  return inner(d.vec2f(x)).x;
};

export const f = (k: number) => {
  'use gpu';
  return outer(k) + outer(k + 1);
};
