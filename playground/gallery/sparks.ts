// What depends only on the instance is computed per vertex, and travels
// flat. The page fills attributes that it does not know with noise.
import { d, std } from 'typegpu';
import { renderFn } from 'tercet';

export let view = d.mat4x4f.identity();
export let projection = d.mat4x4f.identity();
export let time = 0;
export let size = 0.06; // 0 to 0.2
export let spread = 2; // 0 to 5
export let lifetime = 2.5; // 0.5 to 8
export let smokeColor = d.vec3f(0.3, 0.2, 0.9);

const Spark = { seed: d.vec3f, phase: d.f32 };

export const sparks = renderFn({ uv: d.vec2f }, { instance: Spark })((v) => {
  'use gpu';
  const clock = time / lifetime;
  const age = std.fract(clock + v.phase);
  const angle = v.seed.x * 2 * Math.PI;
  const outward = d.vec2f(std.cos(angle), std.sin(angle)) * v.seed.y * spread;
  const height = (8 + 3 * v.seed.z - 9 * age) * age - 1.6;
  const centre = view * d.vec4f(outward.x * age, height, outward.y * age, 1);
  const glow = std.mix(d.vec3f(1, 0.55, 0.15), smokeColor, age) * (1 - age * age);

  const corner = v.uv * 2 - 1;
  const falloff = std.saturate(1 - std.dot(corner, corner));
  return {
    $position: projection * (centre + d.vec4f(corner * size, 0, 0)),
    color: d.vec4f(glow * falloff * falloff, 0), // no alpha: sparks add up
  };
});
