import { d, std, tgpu } from 'typegpu';
import { rotate, TAU } from './math.ts';

const UNIT = 1 / 16777216;

export const scramble = tgpu.fn([d.u32], d.u32)((value) => {
  'use gpu';
  let bits = value * d.u32(0x2c9277b5) + d.u32(0x6c564b05);
  bits = (bits ^ (bits >>> 15)) * d.u32(0x5bd1e995);
  return bits ^ (bits >>> 13);
});

function toUnit(bits: number) {
  'use gpu';
  return d.f32(bits >>> 8) * UNIT;
}

export function hash2(cell: d.v2f) {
  'use gpu';
  const index = d.vec2u(d.vec2i(cell));
  return toUnit(scramble(index.x + scramble(index.y)));
}

export function hash3(cell: d.v3f) {
  'use gpu';
  const index = d.vec3u(d.vec3i(cell));
  return toUnit(scramble(index.x + scramble(index.y + scramble(index.z))));
}

const seed = tgpu.privateVar(d.u32);

export function seedRandom(a: number, b: number) {
  'use gpu';
  seed.$ = scramble(a ^ scramble(b));
}

export function random() {
  'use gpu';
  seed.$ = scramble(seed.$);
  return toUnit(seed.$);
}

export function randomInDisc() {
  'use gpu';
  const angle = random() * TAU;
  const radius = std.sqrt(random());
  return d.vec2f(std.cos(angle), std.sin(angle)) * radius;
}

/** Value noise in x, with its slope in y and z. */
export function slopedNoise(point: d.v2f) {
  'use gpu';
  const cell = std.floor(point);
  const inside = point - cell;
  const eased = inside * inside * (3 - inside * 2);
  const easedSlope = inside * (1 - inside) * 6;
  const a = hash2(cell);
  const b = hash2(cell + d.vec2f(1, 0));
  const c = hash2(cell + d.vec2f(0, 1));
  const twist = a - b - c + hash2(cell + d.vec2f(1, 1));
  const value = a + (b - a) * eased.x + (c - a) * eased.y + twist * eased.x * eased.y;
  return d.vec3f(value, easedSlope * (d.vec2f(b - a, c - a) + eased.yx * twist));
}

function noiseLayer(cell: d.v3f, eased: d.v2f) {
  'use gpu';
  const near = std.mix(hash3(cell), hash3(cell + d.vec3f(1, 0, 0)), eased.x);
  const far = std.mix(hash3(cell + d.vec3f(0, 1, 0)), hash3(cell + d.vec3f(1, 1, 0)), eased.x);
  return std.mix(near, far, eased.y);
}

export function noise3(point: d.v3f) {
  'use gpu';
  const cell = std.floor(point);
  const inside = point - cell;
  const eased = inside * inside * (3 - inside * 2);
  return std.mix(noiseLayer(cell, eased.xy), noiseLayer(cell + d.vec3f(0, 0, 1), eased.xy), eased.z);
}

export const fractal2 = tgpu.fn([d.vec2f, d.i32], d.f32)((start, octaves) => {
  'use gpu';
  let point = d.vec2f(start);
  let sum = d.f32(0);
  let weight = 0.5;
  for (let octave = 0; octave < octaves; octave++) {
    sum += slopedNoise(point).x * weight;
    point = rotate(point, 0.6) * 2.03;
    weight *= 0.5;
  }
  return sum;
});

export const fractal3 = tgpu.fn([d.vec3f, d.i32], d.f32)((start, octaves) => {
  'use gpu';
  let point = d.vec3f(start);
  let sum = d.f32(0);
  let weight = 0.5;
  for (let octave = 0; octave < octaves; octave++) {
    sum += noise3(point) * weight;
    point = point.yzx * 2.02 + d.vec3f(3.1, 1.7, 5.3);
    weight *= 0.5;
  }
  return sum;
});

/** The distances to the nearest and the second nearest of some scattered points. */
export function cellNoise(point: d.v2f) {
  'use gpu';
  const home = std.floor(point);
  let nearest = d.f32(8);
  let second = d.f32(8);
  for (let y = -1; y <= 1; y++) {
    for (let x = -1; x <= 1; x++) {
      const cell = home + d.vec2f(d.f32(x), d.f32(y));
      const distance = std.distance(point, cell + d.vec2f(hash2(cell), hash2(cell + 71)));
      if (distance < nearest) {
        second = nearest;
        nearest = distance;
      } else if (distance < second) {
        second = distance;
      }
    }
  }
  return d.vec2f(nearest, second);
}

/** A swirling flow that neither gathers nor spreads. */
export function curl(point: d.v3f) {
  'use gpu';
  const a = slopedNoise(point.yz).yz;
  const b = slopedNoise(point.zx + 19).yz;
  const c = slopedNoise(point.xy + 43).yz;
  return d.vec3f(c.y - b.x, a.y - c.x, b.y - a.x);
}
