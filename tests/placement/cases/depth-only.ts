// A shadow pass has no fragment stage.
// varyingSlots <= 0
// uniformBytes <= 64
import { d, std } from 'typegpu';
import { renderFn } from 'tercet';

export let viewProj = d.mat4x4f.identity();
export let model = d.mat4x4f.identity();

export const caster = renderFn({ position: d.vec3f, normal: d.vec3f })((v) => {
  'use gpu';
  const mvp = viewProj * model; // @cpu
  const light = std.length(v.normal); // @unused
  return { $position: mvp * d.vec4f(v.position, 1) };
});
