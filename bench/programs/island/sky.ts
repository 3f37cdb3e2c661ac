// The air, the stars and the clouds. Distances in the air are in kilometres.
import { d, std, tgpu } from 'typegpu';
import { crossSphere, ramp, scatterPhase, square, turnAboutY } from './math.ts';
import { fractal2, fractal3, hash3, random } from './noise.ts';
import { Ray, world } from './world.ts';

const PLANET_RADIUS = 6360;
const AIR_RADIUS = 6420;
const AIR_SCATTERING = d.vec3f(0.0058, 0.0135, 0.0331);
const HAZE_SCATTERING = 0.021;
const CLOUD_BASE = 160;
const CLOUD_TOP = 260;

/** How thick the air and the haze are. */
function densities(point: d.v3f) {
  'use gpu';
  const altitude = std.max(std.length(point) - PLANET_RADIUS, 0);
  return std.exp(d.vec2f(-altitude / 8, -altitude / 1.2));
}

function depthTowardsSun(point: d.v3f) {
  'use gpu';
  const sun = world.$.weather.sunDirection;
  const stride = crossSphere(point, sun, d.f32(AIR_RADIUS)).y / 4;
  let depth = d.vec2f();
  for (let step = 0; step < 4; step++) {
    depth += densities(point + sun * (stride * (d.f32(step) + 0.5))) * stride;
  }
  return depth;
}

function transmittance(depth: d.v2f) {
  'use gpu';
  return std.exp((AIR_SCATTERING * depth.x + HAZE_SCATTERING * 1.1 * depth.y) * -1);
}

export function sunlight() {
  'use gpu';
  return transmittance(depthTowardsSun(d.vec3f(0, PLANET_RADIUS + 0.1, 0))) * world.$.weather.sunStrength;
}

export function airColor(direction: d.v3f) {
  'use gpu';
  const eye = d.vec3f(0, PLANET_RADIUS + 0.1, 0);
  const upward = std.normalize(d.vec3f(direction.x, std.max(direction.y, 0.01), direction.z));
  const stride = crossSphere(eye, upward, d.f32(AIR_RADIUS)).y / 10;
  let depth = d.vec2f();
  let air = d.vec3f();
  let haze = d.vec3f();
  for (let step = 0; step < 10; step++) {
    const point = eye + upward * (stride * (d.f32(step) + 0.5));
    const here = densities(point) * stride;
    depth += here;
    const light = transmittance(depth + depthTowardsSun(point));
    air += light * here.x;
    haze += light * here.y;
  }
  const cosine = std.dot(upward, world.$.weather.sunDirection);
  const airPhase = (3 / (16 * Math.PI)) * (1 + square(cosine));
  const scattered = air * AIR_SCATTERING * airPhase + haze * (HAZE_SCATTERING * scatterPhase(cosine, 0.76));
  return scattered * world.$.weather.sunStrength;
}

function stars(direction: d.v3f) {
  'use gpu';
  const point = turnAboutY(direction, world.$.frame.time * 0.004) * 140;
  const cell = std.floor(point);
  const luck = hash3(cell);
  const core = 1 - ramp(0, 0.35, std.length(point - cell - 0.5));
  const twinkle = 0.75 + 0.25 * std.sin(world.$.frame.time * 3 + luck * 900);
  const tint = std.mix(d.vec3f(1, 0.8, 0.6), d.vec3f(0.7, 0.8, 1), hash3(cell + 17));
  return tint * (ramp(0.97, 1, luck) * core * twinkle);
}

function cloudDensity(point: d.v3f) {
  'use gpu';
  const drift = world.$.weather.wind * world.$.frame.time;
  const level = ramp(CLOUD_BASE, CLOUD_TOP, point.y);
  const profile = ramp(0, 0.15, level) * (1 - ramp(0.45, 1, level));
  const cover = fractal2((point.xz + drift) * 0.0024, 3) + world.$.weather.cloudCover - 0.9;
  if (cover * profile <= 0) {
    return d.f32(0);
  }
  const billows = fractal3((point + d.vec3f(drift.x, 0, drift.y) * 1.4) * 0.02, 4);
  return std.saturate((cover * profile - billows * 0.22) * 6);
}

function lightInCloud(point: d.v3f) {
  'use gpu';
  let thickness = d.f32(0);
  for (const reach of tgpu.unroll([6, 18, 42])) {
    thickness += cloudDensity(point + world.$.weather.sunDirection * reach) * reach;
  }
  return std.max(std.exp(-thickness * 0.09), 0.6 * std.exp(-thickness * 0.02));
}

/** The clouds' own light, and in w how much of the sky shows through them. */
const marchClouds = tgpu.fn([Ray, d.vec3f], d.vec4f)((ray, ambient) => {
  'use gpu';
  if (ray.direction.y < 0.02) {
    return d.vec4f(0, 0, 0, 1);
  }
  const start = (CLOUD_BASE - ray.origin.y) / ray.direction.y;
  const stride = (CLOUD_TOP - CLOUD_BASE) / ray.direction.y / 24;
  const cosine = std.dot(ray.direction, world.$.weather.sunDirection);
  const sun = sunlight() * std.mix(scatterPhase(cosine, 0.6), scatterPhase(cosine, -0.2), 0.4);
  let travelled = start + stride * random();
  let light = d.vec3f();
  let clearness = d.f32(1);
  for (let step = 0; step < 24 && clearness > 0.02; step++) {
    const point = ray.origin + ray.direction * travelled;
    const density = cloudDensity(point);
    if (density > 0) {
      const absorbed = 1 - std.exp(-density * stride * 0.05);
      light += (sun * lightInCloud(point) + ambient) * (absorbed * clearness);
      clearness *= 1 - absorbed;
    }
    travelled += stride;
  }
  return std.mix(d.vec4f(0, 0, 0, 1), d.vec4f(light, clearness), ramp(0.02, 0.15, ray.direction.y));
});

export function cloudShadow(position: d.v3f) {
  'use gpu';
  const sun = world.$.weather.sunDirection;
  const overhead = position + sun * ((CLOUD_BASE + 30 - position.y) / std.max(sun.y, 0.1));
  return 1 - 0.7 * cloudDensity(overhead);
}

export const skyColor = tgpu.fn([Ray], d.vec3f)((ray) => {
  'use gpu';
  const sun = world.$.weather.sunDirection;
  const air = airColor(ray.direction);
  const disc = std.smoothstep(0.9997, 0.9999, std.dot(ray.direction, sun));
  const night = 1 - ramp(-0.15, 0.05, sun.y);
  const clouds = marchClouds(ray, air);
  return (air + sunlight() * disc + stars(ray.direction) * night) * clouds.w + clouds.xyz;
});

/** Fog that thins with height, summed exactly along the ray. */
export const addFog = tgpu.fn([d.vec3f, Ray, d.f32], d.vec3f)((color, ray, distance) => {
  'use gpu';
  const thinning = 0.05;
  const climb = ray.direction.y * distance * thinning;
  const mean = std.select((1 - std.exp(-climb)) / climb, d.f32(1), std.abs(climb) < 0.001);
  const amount = world.$.weather.fogDensity * std.exp(-ray.origin.y * thinning) * distance * mean;
  return std.mix(airColor(ray.direction), color, std.exp(-amount));
});
