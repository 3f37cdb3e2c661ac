// An element that is read by itself is in the block once, as a part of the array that is indexed at run time.
// uniformBytes <= 96
import { d } from 'typegpu';
import { renderFn } from 'tercet';

export let viewProj = d.mat4x4f.identity();
const paints = [d.vec4f(), d.vec4f()];

export function setPaint(index: number, paint: d.v4f) {
  paints[index] = paint;
}

export const halved = renderFn({ position: d.vec3f, uv: d.vec2f })((v) => {
  'use gpu';
  const paint = paints[v.uv.x > 0.47 ? 1 : 0]; // @fragment
  return { $position: viewProj * d.vec4f(v.position, 1), color: paint * v.uv.y + paints[0] };
});
