import { d, std, tgpu } from 'typegpu';

export const cornerLayout = tgpu.vertexLayout(d.arrayOf(d.vec2f));

export function turnedCorner(flatCorner: d.v2f, headingVector: d.v2f) {
  'use gpu';
  return headingVector * flatCorner.x + d.vec2f(-headingVector.y, headingVector.x) * flatCorner.y;
}

export function sailColor(flatCorner: d.v2f, headingVector: d.v2f) {
  'use gpu';
  return d.vec4f(std.abs(flatCorner), std.dot(flatCorner, headingVector), 1);
}
