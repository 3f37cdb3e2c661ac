// One pipeline is compiled, and one is left to TypeGPU. The CPU calls functions of both.
import { randf } from '@typegpu/noise';
import { d, tgpu } from 'typegpu';
import { doubledPoint, mirroredPoint } from './mirror.ts';
import { chainOfSteps } from './steps.ts';

const POINT_COUNT = 5;

export async function run(input: { count: number; strength: number }) {
  const root = await tgpu.init();
  const pointStore = root.createMutable(d.arrayOf(d.vec2f, POINT_COUNT));

  root.createGuardedComputePipeline((pointIndex) => {
    'use gpu';
    pointStore.$[pointIndex] = doubledPoint(mirroredPoint(d.vec2f(d.f32(pointIndex), 1)));
  }).dispatchThreads(POINT_COUNT);

  const chosenChain = chainOfSteps(input.count);
  root.createGuardedComputePipeline((pointIndex) => {
    'use gpu';
    randf.seed(d.f32(pointIndex) / POINT_COUNT);
    pointStore.$[pointIndex] = chosenChain(mirroredPoint(d.vec2f(pointStore.$[pointIndex])));
  }).dispatchThreads(POINT_COUNT);

  const hostPoint = d.vec2f(input.strength, 3);
  const points = [...(await pointStore.read()), mirroredPoint(hostPoint), doubledPoint(hostPoint), hostPoint];
  root.destroy();
  return points.flatMap((point) => [...point]);
}
