// 0xffffffff marks the end of a list, also in an i32. There it is -1, which gets a warning unless it is used as bits.
// expect: 13514, 2413
import { d, tgpu } from 'typegpu';

const END = 0xffffffff;
const next = tgpu.const(d.arrayOf(d.u32, 5), [2, 3, 4, END, END]);

export const f = (k: number) => {
  'use gpu';
  let path = 0;
  for (let i = k - 1; i !== END; i = next.$[i]) path = path * 10 + i + 1; // warning
  let unused = END; // warning
  unused = Math.min(unused, k);
  let check = 0xffffffff;
  check = (check ^ k) & 15;
  return path * 100 + check;
};
