import { d, std, tgpu } from 'typegpu';
import { ramp, rotate, softMax, softMin } from './math.ts';
import { slopedNoise } from './noise.ts';
import { FAR, Ray } from './world.ts';

const ISLAND_RADIUS = 90;
const PEAK = 34;
export const YARD = d.vec3f(22, 6, 38);

/** Hills that are smoother where they are steep, as if worn by rain. */
const wornHills = tgpu.fn([d.vec2f, d.i32], d.f32)((start, octaves) => {
  'use gpu';
  let point = d.vec2f(start);
  let slope = d.vec2f();
  let height = d.f32(0);
  let weight = 0.55;
  for (let octave = 0; octave < octaves; octave++) {
    const layer = slopedNoise(point);
    slope += layer.yz;
    height += (weight * layer.x) / (1 + std.dot(slope, slope));
    point = rotate(point, 0.64) * 2;
    weight *= 0.48;
  }
  return height;
});

export const groundHeight = tgpu.fn([d.vec2f, d.i32], d.f32)((place, octaves) => {
  'use gpu';
  const inland = 1 - std.smoothstep(0.25, 1, std.length(place) / ISLAND_RADIUS);
  const hills = wornHills(place * 0.021, octaves) * PEAK * inland - 5 + inland * 7;
  const beach = softMax(hills, softMin(hills * 0.25, 0.6, 0.8), 1.2);
  const levelled = 1 - std.smoothstep(12, 22, std.distance(place, YARD.xz));
  return std.mix(beach, YARD.y, levelled);
});

export function groundNormal(place: d.v2f, distance: number) {
  'use gpu';
  const reach = 0.02 + distance * 0.001;
  const here = groundHeight(place, 9);
  const east = groundHeight(place + d.vec2f(reach, 0), 9);
  const north = groundHeight(place + d.vec2f(0, reach), 9);
  return std.normalize(d.vec3f(here - east, reach, here - north));
}

export const marchGround = tgpu.fn([Ray, d.f32], d.f32)((ray, limit) => {
  'use gpu';
  let travelled = 0.1;
  let lastGap = d.f32(0);
  let lastStep = d.f32(0);
  for (let step = 0; step < 160; step++) {
    const point = ray.origin + ray.direction * travelled;
    if (travelled > limit || (point.y > PEAK && ray.direction.y > 0)) {
      break;
    }
    const gap = point.y - groundHeight(point.xz, 5);
    if (gap < 0) {
      return travelled - (lastStep * gap) / (gap - lastGap);
    }
    lastGap = gap;
    lastStep = std.max(gap * 0.5, travelled * 0.004);
    travelled += lastStep;
  }
  return FAR;
});

export function groundShadow(origin: d.v3f, towardsLight: d.v3f) {
  'use gpu';
  let light = d.f32(1);
  let travelled = 0.6;
  while (travelled < 120 && light > 0.01) {
    const point = origin + towardsLight * travelled;
    const gap = point.y - groundHeight(point.xz, 3);
    light = std.min(light, ramp(0, travelled * 0.06, gap));
    travelled += std.clamp(gap, 1, 12);
  }
  return std.smoothstep(0, 1, light);
}
