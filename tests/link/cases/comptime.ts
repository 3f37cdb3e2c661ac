// outcomes: compiled, typegpu
// generator: needed
import { d, tgpu } from 'typegpu';
import { output } from './lib/harness.ts';

function weightOf(i: number) {
  return WEIGHTS[i] * 2;
}
const WEIGHTS = [1, 2, 3];

export async function run(root) {
  const outs = [output(root), output(root)];
  const raw = root.createBuffer(d.f32, 8).$usage('uniform');
  const weight = tgpu.comptime(weightOf);
  const pick = tgpu.comptime((i: number) => outs[i]);
  const uniform = tgpu.lazy(() => raw.as('uniform'));
  root.createGuardedComputePipeline(() => {
    'use gpu';
    for (const i of tgpu.unroll([0, 1])) pick(i).$[0] = weight(i) + uniform.$;
  }).dispatchThreads();

  const madeLate = tgpu.lazy(() => root.createUniform(d.f32, 6));
  root.createGuardedComputePipeline(() => { 'use gpu'; outs[0].$[1] = madeLate.$; }).dispatchThreads();
  return Promise.all(outs.map((out) => out.read()));
}
