// The matrices of simple transforms.
// expect: 2.9733, 3.3143
import { d, std } from 'typegpu';

export const f = (k: number) => {
  'use gpu';
  const moved = std.translate4(std.rotateZ4(d.mat4x4f.scaling(d.vec3f(2, 3, 4)), k), d.vec3f(k, 0, 1));
  const point = d.mat4x4f.rotationX(0.5) * std.rotationY4(k) * moved * d.vec4f(1, 2, 3, 1);
  return (point.x * 4 + point.y * 2 + point.z) / 16;
};
