// A condition on a uniform buffer would be cheaper as a varying, but it guards a sample. Other such work may rise.
import tgpu, { d, std } from 'typegpu';
import { renderFn } from 'tercet';

const layout = tgpu.bindGroupLayout({
  image: { texture: d.texture2d(d.f32) },
  linear: { sampler: 'filtering' },
  settings: { uniform: d.vec4f },
});

export let viewProj = d.mat4x4f.identity();

export const guarded = renderFn({ position: d.vec3f, uv: d.vec2f })((v) => {
  'use gpu';
  const strength = std.length(std.exp(layout.$.settings)); // @fragment
  const glow = std.length(std.log(layout.$.settings)); // @vertex
  let color = d.vec4f(v.uv, 0, 1);
  if (strength > 1) color = color * std.textureSample(layout.$.image, layout.$.linear, v.uv);
  return { $position: viewProj * d.vec4f(v.position, 1), color: color * glow };
});
