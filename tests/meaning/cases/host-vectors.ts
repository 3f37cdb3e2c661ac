// Host code computes with vectors, structs and GPU functions.
// expect: 207.5, 213.5
import { d, std, tgpu } from 'typegpu';

const Light = d.struct({ direction: d.vec3f, power: d.u32 });
const dim = tgpu.fn([d.f32], d.f32)((x) => {
  'use gpu';
  return x / 4;
});
function makeLight() {
  const direction = std.normalize(d.vec3f(3, 0, 4)).mul(10);
  direction.y = dim(6);
  return Light({ direction, power: 2.9 });
}
const light = makeLight();

export const f = (k: number) => {
  'use gpu';
  return std.dot(light.direction, d.vec3f(k, 1, 0)) + light.power * 100;
};
