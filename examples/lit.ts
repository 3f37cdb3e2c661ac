// One function for a whole draw. `tercet explain examples/lit.ts` shows where each line runs.
import { d, std } from 'typegpu';
import { renderFn } from 'tercet';

export let time = 0; // can change while the app runs: a uniform
export let viewProj = d.mat4x4f.identity();
export let model = d.mat4x4f.identity();
const ambient = 0.1; // never changes: inlined

export const lit = renderFn({ position: d.vec3f, normal: d.vec3f })((v) => {
  'use gpu';
  const mvp = viewProj * model; // @cpu
  const sun = std.normalize(d.vec3f(std.cos(time), 1, std.sin(time))); // @cpu
  const normal = (model * d.vec4f(v.normal, 0)).xyz; // @vertex
  const light = std.max(std.dot(std.normalize(normal), sun), 0) + ambient; // @fragment
  return { $position: mvp * d.vec4f(v.position, 1), color: d.vec4f(d.vec3f(light), 1) };
});
