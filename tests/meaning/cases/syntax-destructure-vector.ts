// Vectors and buffer elements can be taken apart.
// expect: 2341, 2342
import { d, tgpu } from 'typegpu';

const root = await tgpu.init();
const points = root.createMutable(d.arrayOf(d.vec2i, 4));

export const f = (k: number) => {
  'use gpu';
  const { x, y: height } = d.vec2i(k, 4);
  const [first, second] = d.vec2f(x, height);
  points.$[1] = d.vec2i(1, 2);
  points.$[2] = d.vec2i(3, 4);
  [points.$[1], points.$[2]] = [points.$[2], points.$[1]];
  return first + second * 10 + points.$[1].x * 100 + points.$[2].y * 1000;
};
