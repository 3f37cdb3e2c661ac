// mirror.ts, without `.copy()` and without a write to a parameter, which TypeGPU lacks.
import { d, std, tgpu } from 'typegpu';

export function mirroredPoint(givenPoint: d.v2f) {
  'use gpu';
  const pointImage = std.copy(givenPoint);
  pointImage.x *= -1;
  return pointImage + givenPoint * 0.5;
}

export const doubledPoint = tgpu.fn([d.vec2f], d.vec2f)((givenPoint) => d.vec2f(givenPoint.x * 2, givenPoint.y));
