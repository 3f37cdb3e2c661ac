import { common, d, tgpu, type TgpuRoot } from 'typegpu';
import { cloudPattern, inkAccessor, patternSlot, ringPattern } from './patterns.ts';

/** The contrast is a hole, and each pattern makes a variant. */
export function createBackdrop(root: TgpuRoot, isCloudy: boolean, contrastLevel: number) {
  const paintBackdrop = tgpu.fragmentFn({ in: { uv: d.vec2f }, out: d.vec4f })(({ uv }) => {
    'use gpu';
    const patternShade = (patternSlot.$(uv) - 0.5) * contrastLevel + 0.5;
    return d.vec4f(inkAccessor.$ * patternShade, 1);
  });
  return root
    .with(patternSlot, isCloudy ? cloudPattern : ringPattern)
    .with(inkAccessor, root.createUniform(d.vec3f, d.vec3f(0.25, 0.5, 1)))
    .createRenderPipeline({ vertex: common.fullScreenTriangle, fragment: paintBackdrop, targets: { format: 'rgba32float' } });
}
