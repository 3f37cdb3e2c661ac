// A remainder that is meant to cut down a product of more than 32 bits gets a warning, unless it is a u32's.
// expect: 1730618, 3460223
import { d } from 'typegpu';

export const f = (k: number) => {
  'use gpu';
  const first = (k * 16807) % 2147483647; // warning
  const second = (k * 1664525 + 1013) % 4294967296; // warning
  return first + second + ((d.u32(k) * 48271) % 2147483647) + ((k * 7) % 5);
};
