// A table that is filled from host values is the CPU's, whoever picks from it. One that the fragment stage writes is not.
// uniformBytes <= 464
import { d, std } from 'typegpu';
import { renderFn } from 'tercet';

export let viewProj = d.mat4x4f.identity();
export let spread = 0.5;

export const blurred = renderFn({ position: d.vec3f, uv: d.vec2f })((v) => {
  'use gpu';
  const weights = d.arrayOf(d.f32, 20)(); // @cpu
  for (let i = 0; i < 20; i++) weights[i] = Math.exp((-i * i) / spread);
  let sum = 0;
  for (let i = 0; i < 20; i++) sum += weights[i] * std.cos(v.uv.x * i);

  const band = d.u32(v.uv.y * 3.9);
  const steps = [spread, spread, spread, spread];
  for (let i = 1; i < 4; i++) steps[i] = steps[i - 1] / 2;
  const early = steps[band];
  steps[2] = -spread; // only later reads see this
  const late = steps[3 - band];

  const marks = [spread, spread, spread, spread]; // @fragment
  marks[band] = v.uv.x;
  return { $position: viewProj * d.vec4f(v.position, 1), color: d.vec4f(sum, early, late, marks[1]) };
});
