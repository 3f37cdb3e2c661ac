// Fields without a $ are targets, in order, and $fragDepth is a fragment output like them.
import { d, std } from 'typegpu';
import { renderFn } from 'tercet';

export let viewProj = d.mat4x4f.identity();
export let model = d.mat4x4f.identity();

export const deferred = renderFn({ position: d.vec3f, uv: d.vec2f })((v) => {
  'use gpu';
  const world = model * d.vec4f(v.position, 1); // @vertex
  const depth = 0.2 + 0.5 * std.length(v.uv - 0.5); // @fragment
  return { albedo: d.vec4f(v.uv * v.uv, 0, 1), $fragDepth: depth, $position: viewProj * d.vec4f(v.position, 1), world };
});
