// A loop rises only with the host conditions that guard it: without theirs, three of these would hang.
import { d, std } from 'typegpu';
import { renderFn } from 'tercet';

export let viewProj = d.mat4x4f.identity();
export let step = 0.5;
export let ratio = 0.5;
export let layers = d.u32(0);

export const stepped = renderFn({ position: d.vec3f, uv: d.vec2f })((v) => {
  'use gpu';
  let steps = d.f32(0);
  if (step > 0) while (steps * step < 1) steps++;
  let scale = d.f32(1);
  while (scale > 0.1) scale *= ratio;
  const shade = std.sqrt(steps + scale); // @cpu
  let never = d.f32(0); // @fragment
  if (v.uv.x > 5) while (never < 1) never += step;
  if (layers > 0) {
    let sum = d.f32(0);
    for (let i = d.u32(0); i < layers - 1; i++) sum += std.sin(d.f32(i)) * ratio;
    const weight = std.exp(sum); // @cpu
    never += std.abs(v.uv.x) * weight;
  }
  return { $position: viewProj * d.vec4f(v.position, 1), color: d.vec4f(v.uv, shade, never) };
});
