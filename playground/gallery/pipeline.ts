// An ordinary TypeGPU pipeline, unchanged. Work that commutes with
// interpolation still rises from the fragment function to the vertex stage.
import tgpu, { d, std } from 'typegpu';

const root = await tgpu.init();

const layout = tgpu.bindGroupLayout({
  image: { texture: d.texture2d(d.f32) },
  linear: { sampler: 'filtering' },
});

const vertex = tgpu.vertexFn({
  in: { index: d.builtin.vertexIndex },
  out: { position: d.builtin.position, uv: d.vec2f },
})(({ index }) => {
  'use gpu';
  const uv = d.vec2f((index << 1) & 2, index & 2);
  return { position: d.vec4f(uv * 2 - 1, 0, 1), uv };
});

const fragment = tgpu.fragmentFn({ in: { uv: d.vec2f }, out: d.vec4f })(({ uv }) => {
  'use gpu';
  const centred = (uv - 0.5) * d.vec2f(2.6, 2);
  const radius = std.length(centred);
  const angle = std.atan2(centred.y, centred.x) / Math.PI;
  const spiral = d.vec2f(angle, angle / 2 + std.log(radius) / 3);
  const texel = std.textureSampleLevel(layout.$.image, layout.$.linear, spiral, 0);
  const tint = std.mix(d.vec3f(1, 0.6, 0.2), d.vec3f(0.4, 0.2, 0.8), radius / 1.3);
  return d.vec4f(texel.xyz * tint, 1);
});

export const pipeline = root.createRenderPipeline({
  vertex,
  fragment,
  targets: { format: 'rgba8unorm' },
});
