// Values whose type, length or text the app changes.
// outcomes: specialized, specialized, specialized, specialized, typegpu
// generator: needed
import { d, std, tgpu } from 'typegpu';
import { output } from './lib/harness.ts';

export async function run(root, input) {
  const out = output(root, 8);

  const size = input.count * input.scale, untyped = input.scale;
  root.createGuardedComputePipeline(() => { 'use gpu'; out.$[0] = d.f32(untyped) + d.f32(size); out.$[1] = d.u32(untyped); }).dispatchThreads();

  let colour: d.v3f | d.v4f = d.vec3f(1);
  const widen = () => { colour = d.vec4f(1); };
  widen();
  root.createGuardedComputePipeline(() => { 'use gpu'; out.$[2] = std.length(colour); }).dispatchThreads();

  let weights = [1, 2, 3];
  const reweigh = (list: number[]) => { weights = list; };
  reweigh([4, 5, 6, 7, 8]);
  root.createGuardedComputePipeline(() => { 'use gpu'; out.$[3] = weights[weights.length - 1]; }).dispatchThreads();

  const { taps, gain } = { once: { taps: [1, 1], gain: 2 }, twice: { taps: [1, 4, 6], gain: 2.5 } }[input.mode];
  root.createGuardedComputePipeline(() => {
    'use gpu';
    for (const tap of tgpu.unroll(taps)) out.$[5] += tap;
    out.$[6] = gain * d.i32(out.$[0]);
  }).dispatchThreads();

  let amount = 2;
  const constant = () => tgpu.fn([], d.f32)(`() { return ${amount}.0; }`);
  const raise = () => { amount = 3; };
  const two = constant();
  raise();
  const three = constant();
  root.createGuardedComputePipeline(() => { 'use gpu'; out.$[4] = two() * 10 + three(); }).dispatchThreads();
  return out.read();
}
