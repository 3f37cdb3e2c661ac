// `std` takes integers where WGSL wants floats, and any number of operands for `min`.
// expect: 121.0784, 178.5
import { d, std } from 'typegpu';

export const f = (k: number) => {
  'use gpu';
  return std.sqrt(k * 8) + std.max(k, 1.5, -2) * 10 + std.min(d.vec2f(k), d.vec2f(5), d.vec2f(1.5)).y * 100 + std.mod(k + 5, 4) + std.div(k, 4) + std.clamp(k, 0, 1);
};
