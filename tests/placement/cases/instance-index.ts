// An instance's index reads per vertex, and gives a convergent value. A variable and a counted loop in a callee can be
// the CPU's though they stand under a per-fragment condition.
// varyingSlots <= 1
import { d, std } from 'typegpu';
import { cpu, renderFn } from 'tercet';

export let viewProj = d.mat4x4f.identity();
export let tints = [d.vec2f(), d.vec2f()];
export let slot = d.i32(0);

function total(chosen: number) {
  'use gpu';
  const weights = [0.25, 0.5, 0.75];
  weights[chosen] = 2;
  let sum = d.f32(0);
  for (let i = 0; i < 3; i++) sum += weights[i];
  return sum;
}

export const tinted = renderFn({ position: d.vec3f, uv: d.vec2f })((v) => {
  'use gpu';
  const tint = tints[v.$instanceIndex]; // @vertex
  const tinted = std.sqrt(tint * v.uv + 0.1);
  const shade = v.$fragCoord.x > 30 ? cpu(total(slot)) : 1;
  return { $position: viewProj * d.vec4f(v.position, 1), color: d.vec4f(tinted, shade, 1) };
});
