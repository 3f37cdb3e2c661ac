// A variable without a first value takes its type from its assignments.
// expect: 40.5, 22
import { d } from 'typegpu';

export const f = (k: number) => {
  'use gpu';
  let chosen;
  let vector;
  if (k > 1) {
    chosen = 2;
    vector = d.vec2f(1, 2);
  } else {
    chosen = 0.5;
    vector = d.vec2f(3, 4);
  }
  return chosen + vector.y * 10;
};
