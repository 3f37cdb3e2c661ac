// Vector comparisons, selection and bit casts.
// expect: 12701.25, 12820.5
import { d, std } from 'typegpu';

export const f = (k: number) => {
  'use gpu';
  const v = d.vec3f(k, 2, 3);
  const picked = std.select(v, v * 10, std.ge(v, d.vec3f(2)));
  const bits = std.bitcast(d.f32, d.u32)(d.f32(k)) >>> 23;
  return picked.x + bits * 100 + (std.allEq(v.xy, d.vec2f(2)) ? 0.5 : 0) + (std.isCloseTo(v.x, 1.005) ? 0.25 : 0);
};
