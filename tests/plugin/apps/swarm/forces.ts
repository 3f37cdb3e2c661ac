import { d, std, tgpu } from 'typegpu';
import { MOTE_COUNT, stepLayout } from './world.ts';

export const stiffnessSlot = tgpu.slot(1);

export function pullOfOthers(ownIndex: number) {
  'use gpu';
  const ownPlace = stepLayout.$.before[ownIndex].position;
  let totalPull = d.vec2f();
  for (let otherIndex = d.u32(0); otherIndex < MOTE_COUNT; otherIndex++) {
    if (otherIndex === ownIndex) continue;
    totalPull += softenedPull(stepLayout.$.before[otherIndex].position - ownPlace);
  }
  return (totalPull * stiffnessSlot.$) / MOTE_COUNT;
}

function softenedPull(gapBetween: d.v2f) {
  'use gpu';
  return gapBetween / (std.dot(gapBetween, gapBetween) + 0.25);
}

const speedLimit = tgpu.const(d.f32, 0.75);

export const limitedSpeed = tgpu.fn([d.vec2f], d.vec2f)`(wantedSpeed: vec2f) -> vec2f {
  let overshootRatio = length(wantedSpeed) / speedLimit;
  return wantedSpeed / max(overshootRatio, 1);
}`.$uses({ speedLimit });
