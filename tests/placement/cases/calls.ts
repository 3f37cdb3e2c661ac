// A call that lies in one stage stays a call, and still gives up its work on host values.
// keeps ripple
// uniformBytes <= 80
import { d, std } from 'typegpu';
import { renderFn } from 'tercet';

export let viewProj = d.mat4x4f.identity();
export let model = d.mat4x4f.identity();

function ripple(x: number) {
  'use gpu';
  return std.fract(x * std.determinant(model)) * (1 - std.fract(x * std.determinant(model)));
}

export const rippled = renderFn({ position: d.vec3f, uv: d.vec2f })((v) => {
  'use gpu';
  const first = ripple(std.length(v.uv) * 4); // @fragment
  return { $position: viewProj * d.vec4f(v.position, 1), color: d.vec4f(first, ripple(v.uv.x * v.uv.y), 0, 1) };
});
