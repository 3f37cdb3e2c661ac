import { renderFn } from 'tercet';
import { d, std, type TgpuRoot } from 'typegpu';
import { cornerLayout, sailColor, turnedCorner } from './sail-shape.ts';

let sailAngle = 0;

const drawSail = renderFn({ corner: d.vec2f })((sailVertex) => {
  'use gpu';
  const sailHeading = d.vec2f(std.cos(sailAngle), std.sin(sailAngle));
  return {
    $position: d.vec4f(turnedCorner(sailVertex.corner, sailHeading), 0, 1),
    color: sailColor(sailVertex.corner, sailHeading),
  };
});

export function createSail(root: TgpuRoot) {
  return {
    pipeline: root.createRenderPipeline({ ...drawSail, attribs: { corner: cornerLayout.attrib }, targets: { color: { format: 'rgba32float' } } }),
    turn(angle: number) {
      sailAngle = angle;
    },
  };
}
