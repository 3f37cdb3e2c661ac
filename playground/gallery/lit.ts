// One function for a whole draw. The compiler decides where each line
// runs, and writes the uniforms, the varyings and the host code.
import { d, std } from 'typegpu';
import { renderFn } from 'tercet';

// The app can change these, so they become uniforms.
export let time = 0;
export let viewProj = d.mat4x4f.identity();
export let model = d.mat4x4f.identity();
export let color = d.vec3f(0.95, 0.4, 0.25);
export let gloss = 0.55;
export let speed = 1; // 0 to 4

const Vertex = { position: d.vec3f, normal: d.vec3f };

export const lit = renderFn(Vertex)((v) => {
  'use gpu';
  const mvp = viewProj * model;
  const swing = std.sin(time * speed + 0.7);
  const sun = std.normalize(d.vec3f(swing, 1, 1));
  const halfway = std.normalize(sun + d.vec3f(0, 0, 1));
  const sharpness = std.exp2(1 + 9 * gloss);

  const position = mvp * d.vec4f(v.position, 1);
  const turned = model * d.vec4f(v.normal, 0);

  const normal = std.normalize(turned.xyz);
  const light = std.dot(normal, sun) * 0.5 + 0.5;
  const glint = std.pow(std.saturate(std.dot(normal, halfway)), sharpness);
  const shade = std.mix(d.vec3f(0.1, 0.06, 0.2), color, light * light);
  return { $position: position, color: d.vec4f(shade + glint * gloss, 1) };
});
