import { d, std, tgpu } from 'typegpu';

export const TAU = Math.PI * 2;

export const square = tgpu.fn([d.f32], d.f32)((x) => {
  'use gpu';
  return x * x;
});

/** Where `x` lies between two bounds, from 0 to 1. */
export const ramp = tgpu.fn([d.f32, d.f32, d.f32], d.f32)((low, high, x) => {
  'use gpu';
  return std.saturate((x - low) / (high - low));
});

/** A minimum whose corner is rounded over `width`. */
export const softMin = tgpu.fn([d.f32, d.f32, d.f32], d.f32)((a, b, width) => {
  'use gpu';
  const overlap = std.max(width - std.abs(a - b), 0) / width;
  return std.min(a, b) - overlap * overlap * width * 0.25;
});

export const softMax = tgpu.fn([d.f32, d.f32, d.f32], d.f32)((a, b, width) => {
  'use gpu';
  return -softMin(-a, -b, width);
});

export const rotate = tgpu.fn([d.vec2f, d.f32], d.vec2f)((point, angle) => {
  'use gpu';
  const cosine = std.cos(angle);
  const sine = std.sin(angle);
  return d.vec2f(cosine * point.x - sine * point.y, sine * point.x + cosine * point.y);
});

export function turnAboutY(point: d.v3f, angle: number) {
  'use gpu';
  const turned = rotate(point.xz, angle);
  return d.vec3f(turned.x, point.y, turned.y);
}

/** Folds the plane into one of `count` equal sectors around the origin. */
export const repeatAround = tgpu.fn([d.vec2f, d.f32], d.vec2f)((point, count) => {
  'use gpu';
  const sector = TAU / count;
  const angle = std.atan2(point.y, point.x);
  return rotate(point, -sector * std.round(angle / sector));
});

export function luminance(color: d.v3f) {
  'use gpu';
  return std.dot(color, d.vec3f(0.2126, 0.7152, 0.0722));
}

/** The distances at which a ray enters and leaves a sphere around the origin; both are negative for a miss. */
export function crossSphere(origin: d.v3f, direction: d.v3f, radius: number) {
  'use gpu';
  const middle = -std.dot(origin, direction);
  const reach = square(middle) - std.dot(origin, origin) + square(radius);
  if (reach < 0) {
    return d.vec2f(-1);
  }
  const half = std.sqrt(reach);
  return d.vec2f(middle - half, middle + half);
}

/** How much light scatters towards an angle with this cosine. */
export const scatterPhase = tgpu.fn([d.f32, d.f32], d.f32)((cosine, forwardness) => {
  'use gpu';
  const spread = 1 + square(forwardness) - 2 * forwardness * cosine;
  return (1 - square(forwardness)) / (2 * TAU * spread * std.sqrt(spread));
});
