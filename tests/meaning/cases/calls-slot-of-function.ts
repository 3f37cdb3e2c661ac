// A slot can hold a function, and an accessor a function's result or a variable.
// expect: 1065, 1118 as in TypeGPU
import { d, tgpu } from 'typegpu';

const counter = tgpu.privateVar(d.i32, 4);
const half = (x: number) => {
  'use gpu';
  return x / 2;
};
const triple = (x: number) => {
  'use gpu';
  return x * 3;
};
const curve = tgpu.slot(half);
const offset = tgpu.accessor(d.i32, () => {
  'use gpu';
  return counter.$ * 2;
});
const target = tgpu.mutableAccessor(d.i32, () => counter.$);
const shade = tgpu.fn((x: number) => {
  'use gpu';
  target.$ += 1;
  return curve.$(x) + offset.$;
});
const steep = shade.with(curve, triple);

export const f = (k: number) => {
  'use gpu';
  const first = shade(k);
  return first * 100 + steep(k);
};
