// Host arrays that are indexed at run time keep their shape in the block, padded as its layout demands.
import { d, std } from 'typegpu';
import { renderFn } from 'tercet';

export let viewProj = d.mat4x4f.identity();
export let heights = [0.5, 0.5, 0.5];
export let styles = [0, 1].map(() => ({ shown: true, turn: d.mat2x2f.identity(), tint: d.vec3f() }));

export const banded = renderFn({ position: d.vec3f, uv: d.vec2f })((v) => {
  'use gpu';
  const style = styles[v.uv.y > 0.47 ? 1 : 0];
  const height = heights[d.u32(v.uv.x * 2.9)]; // @fragment
  const turned = style.turn * v.uv; // @fragment
  return { $position: viewProj * d.vec4f(v.position, 1), color: d.vec4f(turned * height, style.shown ? style.tint.z : 0, 1) };
});
