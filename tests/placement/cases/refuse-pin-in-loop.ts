// A loop with no constant count cannot be unrolled, so its passes cannot each have a uniform.
import { d, std } from 'typegpu';
import { cpu, renderFn } from 'tercet';

export let octaves = d.i32(1);

export const layered = renderFn({ position: d.vec3f })((v) => {
  'use gpu';
  let sum = d.f32(0);
  for (let i = 0; i < octaves; i++) {
    const frequency = std.exp2(d.f32(i));
    sum += std.sin(v.position.x * cpu(frequency + 1)); // @error
  }
  return { $position: d.vec4f(v.position, 1), color: d.vec4f(sum) };
});
