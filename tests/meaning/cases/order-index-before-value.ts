// An element is picked before the call that changes its index and its array.
// expect: 2734, 3284
import { d, tgpu } from 'typegpu';

const position = tgpu.privateVar(d.i32, 0);
const cells = tgpu.privateVar(d.arrayOf(d.i32, 4), [1, 2, 3, 4]);
const advance = () => {
  'use gpu';
  position.$++;
  cells.$[position.$ - 1] = 50;
  return 5;
};

export const f = (k: number) => {
  'use gpu';
  position.$ = k;
  cells.$[position.$] += advance();
  return cells.$[1] * 100 + cells.$[2] * 10 + cells.$[3] + position.$ * 1000;
};
