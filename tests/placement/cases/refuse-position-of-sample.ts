// Sampling with an implicit level takes derivatives, which a vertex does not have.
import tgpu, { d, std } from 'typegpu';
import { renderFn } from 'tercet';

const layout = tgpu.bindGroupLayout({ image: { texture: d.texture2d(d.f32) }, linear: { sampler: 'filtering' } });

export const terrain = renderFn({ uv: d.vec2f })((v) => {
  'use gpu';
  const texel = std.textureSample(layout.$.image, layout.$.linear, v.uv);
  const height = texel.x * 2;
  return { $position: d.vec4f(v.uv, height, 1), color: texel }; // @error
});
