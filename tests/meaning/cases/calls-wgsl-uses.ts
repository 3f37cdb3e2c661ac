// A WGSL body finds what `$uses` gives it, and its own locals hide those.
// expect: 2117, 3119 as in TypeGPU
import { d, tgpu } from 'typegpu';

const Pair = d.struct({ low: d.i32, high: d.i32 });
const counter = tgpu.privateVar(d.i32, 3);
const double = tgpu.fn([d.i32], d.i32)((x) => {
  'use gpu';
  return x * 2;
});
const spread = tgpu.fn([d.i32], Pair)`(x) -> Pair {
  counter += settings.step;
  return Pair(x / 2, double(x) + counter + ${10 * 10});
}`.$uses({ Pair, counter, double, settings: { step: 4 } });

export const f = (k: number) => {
  'use gpu';
  const pair = spread(k + 4);
  return pair.low * 1000 + pair.high;
};
