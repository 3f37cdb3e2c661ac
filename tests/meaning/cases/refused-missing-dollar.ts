// A resource is read through `.$`.
// expect: refusal
// says: `.$`
import { d, tgpu } from 'typegpu';

const gain = tgpu.privateVar(d.f32, 1);

export const f = (k: number) => {
  'use gpu';
  return gain * k; // error
};
