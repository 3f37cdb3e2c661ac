import { perlin2d } from '@typegpu/noise';
import { d, std, tgpu } from 'typegpu';

export const ringPattern = (pagePoint: d.v2f) => {
  'use gpu';
  return std.sin(std.length(pagePoint - 0.5) * 9) * 0.5 + 0.5;
};

export const cloudPattern = (pagePoint: d.v2f) => {
  'use gpu';
  return perlin2d.sample(pagePoint * 3) * 0.5 + 0.5;
};

export const patternSlot = tgpu.slot(ringPattern);
export const inkAccessor = tgpu.accessor(d.vec3f);
