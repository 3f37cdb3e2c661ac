// A glazed ring. The C program gives only angles and a grid: the matrices are made here, and so run on its CPU.
import { d, std } from 'typegpu';
import { renderFn, vertex } from 'tercet';
import { glaze, sky } from './palette.ts';

export let view = { tilt: d.f32(0), distance: d.f32(4), aspect: d.f32(1) };
export let sunAngle = d.f32(0);

export const torus = renderFn({ grid: d.vec2f })((v) => {
  'use gpu';
  const [cosine, sine] = [std.cos(view.tilt), std.sin(view.tilt)];
  const turn = d.mat3x3f(1, 0, 0, 0, cosine, sine, 0, -sine, cosine);
  const sun = std.normalize(d.vec3f(std.cos(sunAngle), std.sin(sunAngle), 0.8));

  const angles = v.grid * (2 * Math.PI);
  const outward = d.vec3f(std.cos(angles.x), 0, std.sin(angles.x));
  const bulge = outward * std.cos(angles.y) + d.vec3f(0, std.sin(angles.y), 0);
  const point = turn * (outward + bulge * 0.42) - d.vec3f(0, 0, view.distance);

  const normal = std.normalize(vertex(turn * bulge));
  const shine = std.pow(std.max(std.dot(normal, std.normalize(sun - std.normalize(point))), 0.001), 90);
  const light = glaze * (sky * (0.6 + 0.4 * normal.y) + std.max(std.dot(normal, sun), 0)) + shine;
  return {
    $position: d.vec4f((2.4 * point.x) / view.aspect, 2.4 * point.y, -point.z - 0.1, -point.z),
    color: d.vec4f(std.sqrt(light), 1),
  };
});
