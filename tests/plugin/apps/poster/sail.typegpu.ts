// The stages of sail.ts, split as TypeGPU needs them.
import { d, type TgpuRoot } from 'typegpu';
import { cornerLayout, sailColor, turnedCorner } from './sail-shape.ts';

export function createSail(root: TgpuRoot) {
  const sailHeading = root.createUniform(d.vec2f);
  return {
    pipeline: root.createRenderPipeline({
      attribs: { corner: cornerLayout.attrib },
      vertex: ({ corner }) => {
        'use gpu';
        return { $position: d.vec4f(turnedCorner(corner, sailHeading.$), 0, 1), corner };
      },
      fragment: ({ corner }) => {
        'use gpu';
        return { color: sailColor(corner, sailHeading.$) };
      },
      targets: { color: { format: 'rgba32float' } },
    }),
    turn(angle: number) {
      sailHeading.write(d.vec2f(Math.cos(angle), Math.sin(angle)));
    },
  };
}
