// Calls and loops over constants fold away, and a small saving is worth room that its slot has to spare.
// uniformBytes <= 64
// varyingSlots <= 1
import { d, std } from 'typegpu';
import { renderFn } from 'tercet';

export let viewProj = d.mat4x4f.identity();

function gauss(x: number) {
  'use gpu';
  return std.exp(-x * x);
}

export const sky = renderFn({ position: d.vec3f, uv: d.vec2f })((v) => {
  'use gpu';
  let total = 0;
  for (let i = 0; i < 3; i++) total += gauss(i * 0.5);
  const weight = gauss(0.25) / total; // @constant
  const gradient = std.mix(d.vec3f(0.2, 0.7, 0.4), d.vec3f(weight), v.uv.y); // @vertex
  return { $position: viewProj * d.vec4f(v.position, 1), color: d.vec4f(std.sin(gradient), 1) };
});
