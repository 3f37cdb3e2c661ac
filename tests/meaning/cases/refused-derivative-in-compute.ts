// A builtin in the wrong stage.
// expect: refusal
import { d, std } from 'typegpu';

export const f = (k: number) => {
  'use gpu';
  return std.dpdx(d.f32(k)); // error
};
