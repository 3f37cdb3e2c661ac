// A ray marcher: nearly all of its work depends on the pixel, so there is little to place.
import { d, std } from 'typegpu';
import { renderFn, vertex } from 'tercet';

export let eye = d.vec3f();
export let turn = d.mat3x3f();
export let sun = d.vec3f();

function distanceTo(point: d.v3f) {
  'use gpu';
  const cell = std.fract(point.xz * 0.5) * 2 - 1;
  const ball = std.length(d.vec3f(cell.x, point.y - 0.5, cell.y)) - 0.5;
  return std.min(ball, point.y + 0.05 * std.sin(point.x * 3) * std.sin(point.z * 3));
}

function trace(ray: d.v3f) {
  'use gpu';
  const direction = std.normalize(ray);
  let travelled = d.f32(0);
  for (let step = 0; step < 48; step++) travelled += distanceTo(eye + direction * travelled) * 0.8;
  const light = std.saturate(distanceTo(eye + direction * travelled + sun * 0.05) * 20);
  return d.vec4f(std.mix(d.vec3f(0.5, 0.6, 0.8), d.vec3f(0.9, 0.7, 0.5) * light, std.exp(-0.08 * travelled)), 1);
}

const screen = renderFn({ position: d.vec3f });

export const lit = screen((v) => {
  'use gpu';
  return { $position: d.vec4f(v.position.xy, 0, 1), color: trace(turn * d.vec3f(v.position.xy, -2)) };
});

/** The usual split, for `--place off`: the ray for each vertex. */
export const byHand = screen((v) => {
  'use gpu';
  return { $position: d.vec4f(v.position.xy, 0, 1), color: trace(vertex(turn * d.vec3f(v.position.xy, -2))) };
});
