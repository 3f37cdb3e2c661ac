// Constructors and calls check what they are given.
// expect: refusal
import { d, std, tgpu } from 'typegpu';

const Ray = d.struct({ origin: d.vec2f, length: d.f32 });
const norm = tgpu.fn([d.vec2f], d.f32)((v) => std.length(v));

export const f = (k: number) => {
  'use gpu';
  const a = d.vec3f(k, 1); // error
  const b = Ray({ origin: d.vec2f() }); // error
  const c = norm(k); // error
  const e = norm(); // error
  const g = d.arrayOf(d.f32, 3)([k, 2]); // error
  const h = d.vec2f(k) < d.vec2f(2); // error
  const i = Math.random(); // error
  const j = new Map(); // error
  return k;
};
