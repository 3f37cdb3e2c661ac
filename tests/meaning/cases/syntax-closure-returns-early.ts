// A closure returns from inside its loop, and writes an object around it.
// expect: 3063, 4064
import { d } from 'typegpu';

export const f = (k: number) => {
  'use gpu';
  const tally = d.vec2i();
  const firstOver = (limit: number) => {
    for (let i = 0; i < 9; i++) {
      tally.x++;
      if (i * i > limit) return i;
    }
    return 0.5;
  };
  return firstOver(k * 5) * 1000 + firstOver(100) * 100 + tally.x;
};
