// The stages of names for host values, of values that are only regrouped, and of those that a branch chooses.
import { d, std } from 'typegpu';
import { renderFn } from 'tercet';

export let viewProj = d.mat4x4f.identity();
export let time = 0;
export let lamps = [{ power: 0.5 }];

export const named = renderFn({ position: d.vec3f, uv: d.vec2f, color: d.vec4f })((v) => {
  'use gpu';
  const camera = viewProj; // @cpu
  const turn = d.mat2x2f(std.cos(time), std.sin(time), -std.sin(time), std.cos(time)); // @cpu
  const red = v.color.x; // @vertex
  const lamp = lamps[0]; // @cpu
  let phase = time * lamp.power; // @fragment
  let rings = 1; // @fragment
  if (red > 0.5) {
    phase = 0;
    rings = 2;
  }
  return { $position: camera * d.vec4f(v.position, 1), color: d.vec4f(turn * std.sin(v.uv), phase, rings) };
});
