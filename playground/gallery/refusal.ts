// What the GPU cannot do as JavaScript does is an error, with a position
// and a way out. It is never a shader that computes something else.
import { d, std } from 'typegpu';
import { renderFn } from 'tercet';

export let viewProj = d.mat4x4f.identity();
export let model = d.mat4x4f.identity();
export let color = d.vec3f(0.2, 0.7, 0.6);

const Vertex = { position: d.vec3f, normal: d.vec3f };

export const refusal = renderFn(Vertex)((v) => {
  'use gpu';
  const normal = std.normalize((model * d.vec4f(v.normal, 0)).xyz);

  // In JavaScript this would change the app's own vector, at every pixel.
  // Write `color.copy()` to mend it.
  const paint = color;
  paint.x = std.abs(normal.y);

  return {
    $position: viewProj * model * d.vec4f(v.position, 1),
    color: d.vec4f(paint * (0.3 + 0.7 * std.abs(normal.z)), 1),
  };
});
