// Returns that spell $position alike leave their condition per fragment.
import { d, std } from 'typegpu';
import { renderFn } from 'tercet';

export let viewProj = d.mat4x4f.identity();
export let radius = 1;

export const ringed = renderFn({ position: d.vec3f, uv: d.vec2f })((v) => {
  'use gpu';
  const distance = std.distance(v.uv, d.vec2f(0.5)); // @fragment
  for (let i = 1; i < 40; i++) {
    if (distance * i < radius * 0.2) continue;
    if (i > 2) return { $position: viewProj * d.vec4f(v.position, 1), color: d.vec4f(v.uv, i, 1) };
    break;
  }
  if (distance > radius) return { $position: viewProj * d.vec4f(v.position, 1), color: d.vec4f(v.position, 1) };
  return { $position: viewProj * d.vec4f(v.position, 1), color: d.vec4f(distance) };
});
