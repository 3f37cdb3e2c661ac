import { d, tgpu } from 'typegpu';

export function mirroredPoint(givenPoint: d.v2f) {
  'use gpu';
  const pointImage = givenPoint.copy();
  pointImage.x *= -1;
  return pointImage + givenPoint * 0.5;
}

export const doubledPoint = tgpu.fn([d.vec2f], d.vec2f)((givenPoint) => {
  givenPoint.x *= 2;
  return givenPoint;
});
