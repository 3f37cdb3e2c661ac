// Minifying is the same compiler, working for size: it inlines, folds and
// rewrites, and leaves none of these names. Compare the two forms.
import { d, std } from 'typegpu';
import { renderFn } from 'tercet';

export let time = 0;
export let resolution = d.vec2f(1);
export let thickness = 0.25; // 0.05 to 0.8
export let frequency = 4.5; // 1 to 10
export let color = d.vec3f(0.25, 0.8, 0.7);

const MOST_STEPS = 48;

function rotated(point: d.v3f, angle: number) {
  'use gpu';
  const [cosine, sine] = [std.cos(angle), std.sin(angle)];
  const across = cosine * point.x + sine * point.z;
  return d.vec3f(across, point.y, cosine * point.z - sine * point.x);
}

function distanceToSurface(point: d.v3f) {
  'use gpu';
  const scaled = point * frequency;
  const gyroid = std.dot(std.sin(scaled), std.cos(scaled.yzx));
  const wall = (std.abs(gyroid) - thickness) / frequency / 1.5;
  return std.max(wall, std.length(point) - 1.2);
}

export const marcher = renderFn({ uv: d.vec2f })((v) => {
  'use gpu';
  const corner = v.uv * 2 - 1;
  const screen = (corner * resolution) / resolution.y;
  const origin = rotated(d.vec3f(0, 0, 3.4), time / 4);
  const direction = std.normalize(rotated(d.vec3f(screen, -2.2), time / 4));

  let pixel = d.vec3f(0.055, 0.06, 0.085);
  let travelled = 2.1;
  for (let step = 0; step < MOST_STEPS && travelled < 4.7; step++) {
    const point = origin + direction * travelled;
    const distance = distanceToSurface(point);
    if (distance < 0.003) {
      const light = (distanceToSurface(point + 0.01) - distance) * 40 + 0.6;
      const depth = std.dot(point, point) / 1.44;
      pixel = std.mix(d.vec3f(0.5, 0.15, 0.6), color, depth ** 2) * light * depth;
      break;
    }
    travelled += distance;
  }
  return { $position: d.vec4f(corner, 0, 1), color: d.vec4f(pixel, 1) };
});
