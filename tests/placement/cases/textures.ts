// Coordinates rise and samples do not. The block takes the binding after the layout's, and a read at a fixed place
// stays per fragment, since some devices have no storage in the vertex stage.
// varyingSlots <= 1
import tgpu, { d, std } from 'typegpu';
import { renderFn, vertex } from 'tercet';

const layout = tgpu.bindGroupLayout({
  image: { texture: d.texture2d(d.f32) },
  linear: { sampler: 'filtering' },
  table: { storage: d.arrayOf(d.vec4f, 5) },
}).$idx(0);

export let viewProj = d.mat4x4f.identity();
export let turn = d.mat2x2f.identity();

export const pictured = renderFn({ position: d.vec3f, uv: d.vec2f })((v) => {
  'use gpu';
  const uv = turn * v.uv + 0.2; // @vertex
  const texel = std.textureSample(layout.$.image, layout.$.linear, uv); // @fragment
  const tint = std.normalize(layout.$.table[1]); // @fragment
  const height = vertex(std.textureLoad(layout.$.image, d.vec2u(v.uv * 3), 0).x); // @vertex
  const weight = layout.$.table[v.$vertexIndex].y; // @vertex
  return { $position: viewProj * d.vec4f(v.position, 1), color: d.vec4f(texel.xyz * tint.xyz, height * weight) };
});
