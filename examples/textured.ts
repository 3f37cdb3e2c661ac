// A lit, textured mesh. Textures and samplers come from TypeGPU's layouts, and everything else is a plain variable.
import tgpu, { d, std } from 'typegpu';
import { renderFn } from 'tercet';

const layout = tgpu.bindGroupLayout({ image: { texture: d.texture2d(d.f32) }, linear: { sampler: 'filtering' } });

export let time = 0;
export let viewProj = d.mat4x4f.identity();
export let model = d.mat4x4f.identity();
export let tint = d.vec3f(1);

export const textured = renderFn({ position: d.vec3f, normal: d.vec3f, uv: d.vec2f })((v) => {
  'use gpu';
  const mvp = viewProj * model; // @cpu
  const sun = std.normalize(d.vec3f(std.sin(time), 1, 1)); // @cpu
  const normal = (model * d.vec4f(v.normal, 0)).xyz; // @vertex
  const light = std.max(std.dot(std.normalize(normal), sun), 0) + 0.2; // @fragment
  const albedo = std.textureSample(layout.$.image, layout.$.linear, v.uv).xyz * tint; // @fragment
  return { $position: mvp * d.vec4f(v.position, 1), color: d.vec4f(albedo * light, 1) };
});
