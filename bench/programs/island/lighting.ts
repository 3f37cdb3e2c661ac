import { d, std, tgpu } from 'typegpu';
import { yardShadow } from './buildings.ts';
import { ramp, scatterPhase, square } from './math.ts';
import { noise3, random } from './noise.ts';
import { airColor, cloudShadow, sunlight } from './sky.ts';
import { groundShadow } from './terrain.ts';
import { Lamp, Ray, Surface, world } from './world.ts';

export function fresnel(headOn: d.v3f, cosine: number) {
  'use gpu';
  return headOn + (1 - headOn) * std.pow(1 - std.saturate(cosine), 5);
}

/** How many microfacets face the half vector. */
function facetDensity(cosine: number, roughness: number) {
  'use gpu';
  const spread = square(square(roughness));
  return spread / (Math.PI * square(square(cosine) * (spread - 1) + 1));
}

/** How many of them both the eye and the light can see. */
function facetVisibility(towardsEye: number, towardsLight: number, roughness: number) {
  'use gpu';
  const slope = square(roughness);
  return 0.5 / std.max(std.mix(2 * towardsEye * towardsLight, towardsEye + towardsLight, slope), 0.0001);
}

const headOnReflectance = tgpu.fn([Surface], d.vec3f)((surface) => {
  'use gpu';
  return std.mix(d.vec3f(0.04), surface.albedo, surface.metalness);
});

export const reflectance = tgpu.fn([Surface, d.vec3f, d.vec3f], d.vec3f)((surface, eye, light) => {
  'use gpu';
  const half = std.normalize(eye + light);
  const lit = std.saturate(std.dot(surface.normal, light));
  const seen = std.saturate(std.dot(surface.normal, eye));
  const mirrored = fresnel(headOnReflectance(surface), std.dot(eye, half));
  const density = facetDensity(std.saturate(std.dot(surface.normal, half)), surface.roughness);
  const specular = mirrored * (density * facetVisibility(seen, lit, surface.roughness));
  const diffuse = (1 - mirrored) * surface.albedo * ((1 - surface.metalness) / Math.PI);
  return (diffuse + specular) * lit;
});

/** The light that reaches a point from a lamp, if nothing is in the way. */
const lampLight = tgpu.fn([Lamp, d.vec3f], d.vec3f)((lamp, position) => {
  'use gpu';
  const offset = position - lamp.position;
  const distance = std.length(offset);
  const falloff = square(std.saturate(1 - square(square(distance / lamp.range)))) / (1 + square(distance));
  const cone = ramp(lamp.coneCosine, std.mix(lamp.coneCosine, 1, 0.3), std.dot(offset / distance, lamp.direction));
  const flicker = 1 - lamp.flicker * noise3(lamp.position + world.$.frame.time * 8);
  return lamp.color * (falloff * cone * flicker);
});

const lightFromLamps = tgpu.fn([Surface, d.vec3f], d.vec3f)((surface, eye) => {
  'use gpu';
  let total = d.vec3f();
  for (let index = d.u32(0); index < world.$.frame.lampCount; index++) {
    const lamp = world.$.lamps[index];
    const arriving = lampLight(lamp, surface.position);
    if (std.all(std.lt(arriving, d.vec3f(0.001)))) {
      continue;
    }
    const offset = lamp.position - surface.position;
    const direction = std.normalize(offset);
    const shadow = yardShadow(surface.position, direction, std.length(offset) - 1.2);
    total += reflectance(surface, eye, direction) * arriving * shadow;
  }
  return total;
});

const lightFromSky = tgpu.fn([Surface, d.vec3f], d.vec3f)((surface, eye) => {
  'use gpu';
  const overhead = airColor(std.normalize(surface.normal + d.vec3f(0, 1.01, 0)));
  const bounce = overhead * d.vec3f(0.25, 0.22, 0.15);
  const diffuse = std.mix(bounce, overhead, surface.normal.y * 0.5 + 0.5) * surface.albedo * (1 - surface.metalness);
  const mirrored = fresnel(headOnReflectance(surface), std.dot(surface.normal, eye));
  const specular = airColor(std.reflect(eye * -1, surface.normal)) * mirrored * square(1 - surface.roughness);
  return (diffuse + specular) * surface.occlusion;
});

export function sunVisibility(position: d.v3f) {
  'use gpu';
  const sun = world.$.weather.sunDirection;
  if (sun.y < -0.05) {
    return d.f32(0);
  }
  return groundShadow(position, sun) * yardShadow(position, sun, d.f32(30)) * cloudShadow(position);
}

export const shade = tgpu.fn([Surface, d.vec3f], d.vec3f)((surface, eye) => {
  'use gpu';
  const visibility = sunVisibility(surface.position + surface.normal * 0.02);
  const sun = reflectance(surface, eye, world.$.weather.sunDirection) * sunlight() * visibility;
  return sun + lightFromSky(surface, eye) + lightFromLamps(surface, eye) + surface.emission;
});

/** The lighthouse's beam, where it lights the fog. */
export const beam = tgpu.fn([Ray, d.f32], d.vec3f)((ray, distance) => {
  'use gpu';
  const lamp = world.$.lamps[0];
  const stride = std.min(distance, lamp.range) / 20;
  const jitter = random();
  let glow = d.vec3f();
  for (let step = 0; step < 20; step++) {
    const point = ray.origin + ray.direction * (stride * (d.f32(step) + jitter));
    const cosine = std.dot(std.normalize(lamp.position - point), ray.direction);
    glow += lampLight(lamp, point) * scatterPhase(cosine, 0.5);
  }
  return glow * (stride * world.$.weather.fogDensity);
});
