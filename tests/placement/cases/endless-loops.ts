// A loop that might not end rises only with the host conditions that guard it: here, running either unguarded hangs.
import { d, std } from 'typegpu';
import { renderFn } from 'tercet';

export let viewProj = d.mat4x4f.identity();
export let step = 0.5;
export let ratio = 0.5;

export const stepped = renderFn({ position: d.vec3f, uv: d.vec2f })((v) => {
  'use gpu';
  let steps = d.f32(0);
  if (step > 0) while (steps * step < 1) steps++;
  let scale = d.f32(1);
  while (scale > 0.1) scale *= ratio;
  const shade = std.sqrt(steps + scale); // @cpu
  let never = d.f32(0); // @fragment
  if (v.uv.x > 5) while (never < 1) never += step;
  return { $position: viewProj * d.vec4f(v.position, 1), color: d.vec4f(v.uv, shade, never) };
});
