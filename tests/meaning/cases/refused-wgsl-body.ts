// An error in a WGSL body points into the string.
// expect: refusal
import { d, tgpu } from 'typegpu';

const broken = tgpu.fn([d.i32], d.i32)`(x) {
  let half = x / 2;
  return haf; // error
}`;

export const f = (k: number) => {
  'use gpu';
  return broken(k);
};
