import { d, std, tgpu } from 'typegpu';
import { fresnel, reflectance, shade, sunVisibility } from './lighting.ts';
import { describeSurface } from './materials.ts';
import { ramp, TAU } from './math.ts';
import { cellNoise, slopedNoise } from './noise.ts';
import { airColor, sunlight } from './sky.ts';
import { groundHeight, groundNormal } from './terrain.ts';
import { FAR, Material, Ray, SEA_LEVEL, Surface, world } from './world.ts';

const GRAVITY = 9.81;
const ABSORPTION = d.vec3f(0.45, 0.09, 0.06);

/** The sea's height in x, with its slope in y and z. Crests are sharp and troughs are wide. */
function swell(place: d.v2f) {
  'use gpu';
  let sum = d.vec3f(SEA_LEVEL, 0, 0);
  for (const wave of world.$.waves) {
    const frequency = TAU / wave.wavelength;
    const phase = std.dot(wave.direction, place) * frequency - std.sqrt(GRAVITY * frequency) * world.$.frame.time;
    const crest = std.exp(std.sin(phase) - 1) * wave.height;
    sum += d.vec3f(crest - wave.height * 0.45, wave.direction * (crest * std.cos(phase) * frequency));
  }
  return sum;
}

export const marchSea = tgpu.fn([Ray], d.f32)((ray) => {
  'use gpu';
  if (ray.direction.y > -0.001) {
    return FAR;
  }
  let distance = (SEA_LEVEL - ray.origin.y) / ray.direction.y;
  for (let step = 0; step < 5; step++) {
    const point = ray.origin + ray.direction * distance;
    distance += (point.y - swell(point.xz).x) / std.max(-ray.direction.y, 0.25);
  }
  return std.min(distance, FAR);
});

function seaNormal(place: d.v2f, distance: number) {
  'use gpu';
  const drift = world.$.weather.wind * (world.$.frame.time * 0.2);
  const ripples = slopedNoise(place * 2.3 + drift).yz * 0.06 + slopedNoise(place * 6.1 - drift).yz * 0.03;
  const slope = (swell(place).yz + ripples) / (1 + distance * 0.01);
  return std.normalize(d.vec3f(-slope.x, 1, -slope.y));
}

function caustics(place: d.v2f) {
  'use gpu';
  const wobble = slopedNoise(place * 0.7 + world.$.frame.time * 0.5).yz * 0.3;
  const cells = cellNoise(place * 1.3 + wobble);
  return 0.8 + std.pow(1 - ramp(0, 0.3, cells.y - cells.x), 3);
}

function foam(place: d.v2f, depth: number) {
  'use gpu';
  const surf = 0.5 + 0.5 * std.sin(depth * 7 + world.$.frame.time * 1.6);
  const amount = (1 - ramp(0, 0.9, depth)) * std.mix(0.45, 1, surf);
  return ramp(0, 0.25, amount - 1 + cellNoise(place * 5).x);
}

function seaBed(position: d.v3f, direction: d.v3f, depth: number) {
  'use gpu';
  const path = depth / std.max(-direction.y, 0.2);
  const murk = airColor(d.vec3f(0, 1, 0)) * d.vec3f(0.02, 0.14, 0.18);
  if (path > 30) {
    return murk;
  }
  const bed = position + direction * path;
  const surface = describeSurface(Material.ground, bed, groundNormal(bed.xz, path));
  const clearness = std.exp(ABSORPTION * -(path + depth));
  return std.mix(murk, shade(surface, direction * -1) * caustics(bed.xz), clearness);
}

export const shadeSea = tgpu.fn([Ray, d.f32], d.vec3f)((ray, distance) => {
  'use gpu';
  const position = ray.origin + ray.direction * distance;
  const normal = seaNormal(position.xz, distance);
  const eye = ray.direction * -1;
  const depth = std.max(position.y - groundHeight(position.xz, 4), 0);
  const below = seaBed(position, std.refract(ray.direction, normal, 0.75), depth);
  const above = airColor(std.reflect(ray.direction, normal));
  const froth = foam(position.xz, depth);
  const film = Surface({
    position,
    normal,
    albedo: d.vec3f(froth),
    emission: d.vec3f(),
    roughness: std.mix(0.12, 0.8, froth),
    metalness: 0,
    occlusion: 1,
  });
  const glitter = reflectance(film, eye, world.$.weather.sunDirection) * sunlight() * sunVisibility(position);
  return std.mix(below, above, fresnel(d.vec3f(0.02), std.dot(normal, eye))) * (1 - froth * 0.5) + glitter;
});
