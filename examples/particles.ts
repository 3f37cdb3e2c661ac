// A fountain of billboards. All that depends only on the instance is computed per vertex and travels flat.
import { d, std } from 'typegpu';
import { renderFn } from 'tercet';

export let camera = { view: d.mat4x4f.identity(), projection: d.mat4x4f.identity() };
export let time = 0;
export let lifetime = 2.5;
export let size = 0.1;
export let smoke = d.vec3f(0.3);
const gravity = d.vec3f(0, -2, 0);

export const particles = renderFn(
  { uv: d.vec2f },
  { instance: { velocity: d.vec3f, paint: d.vec3f, phase: d.f32 } },
)((v) => {
  'use gpu';
  const age = std.fract(time / lifetime + v.phase); // @vertex
  const centre = camera.view * d.vec4f((v.velocity + gravity * age) * age, 1); // @vertex
  const corner = v.uv * 2 - 1; // @vertex
  const color = std.mix(std.pow(v.paint, d.vec3f(2.2)), smoke, std.smoothstep(0.2, 1, age)); // @vertex
  const fade = std.sqrt(1 - age); // @vertex
  const alpha = std.max(1 - std.dot(corner, corner), 0) * fade; // @fragment
  return {
    $position: camera.projection * (centre + d.vec4f(corner * size, 0, 0)),
    color: d.vec4f(color * alpha, alpha),
  };
});
