// Signed distances to simple solids around the origin.
import { d, std, tgpu } from 'typegpu';
import { Hit } from './world.ts';

const solid = tgpu.fn([d.vec3f, d.f32, d.f32], d.f32);

export const ball = tgpu.fn([d.vec3f, d.f32], d.f32)((point, radius) => {
  'use gpu';
  return std.length(point) - radius;
});

export function box(point: d.v3f, half: d.v3f) {
  'use gpu';
  const beyond = std.abs(point) - half;
  const inside = std.min(std.max(beyond.x, std.max(beyond.y, beyond.z)), 0);
  return std.length(std.max(beyond, d.vec3f())) + inside;
}

export const cylinder = solid((point, radius, halfHeight) => {
  'use gpu';
  const beyond = d.vec2f(std.length(point.xz) - radius, std.abs(point.y) - halfHeight);
  return std.length(std.max(beyond, d.vec2f())) + std.min(std.max(beyond.x, beyond.y), 0);
});

export const ring = solid((point, radius, thickness) => {
  'use gpu';
  return std.length(d.vec2f(std.length(point.xz) - radius, point.y)) - thickness;
});

/** Stands on the origin, with its tip up. */
export const cone = solid((point, radius, height) => {
  'use gpu';
  const slant = std.normalize(d.vec2f(height, radius));
  return std.max(std.dot(slant, d.vec2f(std.length(point.xz), point.y - height)), -point.y);
});

export const rod = tgpu.fn([d.vec3f, d.vec3f, d.vec3f, d.f32], d.f32)((point, start, end, radius) => {
  'use gpu';
  const axis = end - start;
  const along = std.saturate(std.dot(point - start, axis) / std.dot(axis, axis));
  return std.distance(point, start + axis * along) - radius;
});

/** A roof whose ridge runs along z. */
export function gable(point: d.v3f, half: d.v3f) {
  'use gpu';
  const slant = std.normalize(half.yx);
  const slope = std.dot(slant, d.vec2f(std.abs(point.x), point.y - half.y));
  return std.max(std.max(slope, -point.y), std.abs(point.z) - half.z);
}

export const nearer = tgpu.fn([Hit, d.f32, d.u32], Hit)((hit, distance, material) => {
  'use gpu';
  if (distance < hit.distance) {
    return Hit({ distance, material });
  }
  return Hit(hit);
});
