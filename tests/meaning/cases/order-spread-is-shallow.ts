// A spread copies numbers and shares objects.
// expect: 6104, 7104
import { d } from 'typegpu';

export const f = (k: number) => {
  'use gpu';
  const first = { at: d.vec2i(k, 0), age: 1 };
  const second = { ...first };
  second.at.x += 5;
  second.age = 9;
  const third = (second.at = d.vec2i(3, 0));
  third.x++;
  return first.at.x * 1000 + first.age * 100 + second.at.x;
};
