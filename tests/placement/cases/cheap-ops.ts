// Cheap ops stay on the GPU where raising them would only make the block larger, whichever stage reads their operand.
// uniformBytes <= 80
import { d, std } from 'typegpu';
import { renderFn } from 'tercet';

export let viewProj = d.mat4x4f.identity();
export let sway = d.vec4f();

export const swaying = renderFn({ position: d.vec3f, uv: d.vec2f })((v) => {
  'use gpu';
  const doubled = sway * 2; // @fragment
  const scaled = v.uv * 3; // @fragment
  return {
    $position: viewProj * (d.vec4f(v.position, 1) + sway),
    color: doubled * std.length(v.uv) + std.length(scaled),
  };
});
