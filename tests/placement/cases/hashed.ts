// A hash of a float's bits would show any change in rounding, so its seed stays per fragment.
import { d, std } from 'typegpu';
import { renderFn } from 'tercet';

export let viewProj = d.mat4x4f.identity();
export let time = 0.5;

function noise(seed: number) {
  'use gpu';
  return (std.bitcastF32toU32(seed) & 7) / 8;
}

export const grainy = renderFn({ position: d.vec3f, uv: d.vec2f })((v) => {
  'use gpu';
  const seed = v.uv.x * time; // @fragment
  const shade = v.uv.y * time; // @vertex
  return { $position: viewProj * d.vec4f(v.position, 1), color: d.vec4f(noise(seed), std.abs(shade), 0, 1) };
});
