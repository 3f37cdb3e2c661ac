import { randf } from '@typegpu/noise';
import { sdRoundedBox2d } from '@typegpu/sdf';
import { d, std, tgpu } from 'typegpu';

type Step = (startPoint: d.v2f) => d.v2f;

const foldPoint = (startPoint: d.v2f) => {
  'use gpu';
  const edgeDistance = sdRoundedBox2d(startPoint, d.vec2f(1, 2), 0.25);
  return std.abs(startPoint) - edgeDistance;
};

const shakePoint = tgpu.fn([d.vec2f], d.vec2f)((startPoint) => {
  const shakeOffset = d.vec2f(randf.sample(), randf.sample());
  return startPoint + shakeOffset * 0.125;
}).$name('keptShake');

function composeSteps(firstStep: Step, secondStep: Step): Step {
  return (startPoint) => {
    'use gpu';
    return secondStep(firstStep(startPoint));
  };
}

/** Only the running app knows how long the chain is. */
export function chainOfSteps(stepCount: number) {
  let wholeChain: Step = foldPoint;
  for (let i = 0; i < stepCount; i++) wholeChain = composeSteps(wholeChain, i % 2 ? foldPoint : shakePoint);
  return wholeChain;
}
