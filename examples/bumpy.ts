// Normal mapping in tangent space. Turning the two directions into that space per vertex is an approximation, so the
// author asks for it with `vertex(…)`.
import tgpu, { d, std } from 'typegpu';
import { renderFn, vertex } from 'tercet';

const layout = tgpu.bindGroupLayout({
  image: { texture: d.texture2d(d.f32) },
  bumps: { texture: d.texture2d(d.f32) },
  linear: { sampler: 'filtering' },
});

export let camera = { viewProj: d.mat4x4f.identity(), position: d.vec3f() };
export let model = d.mat4x4f.identity();
export let lamp = { position: d.vec3f(), color: d.vec3f(1), power: 0.5 };
export let tiling = { scale: d.vec2f(1), offset: d.vec2f() };

export const bumpy = renderFn({ position: d.vec3f, normal: d.vec3f, tangent: d.vec4f, uv: d.vec2f })((v) => {
  'use gpu';
  const world = model * d.vec4f(v.position, 1); // @vertex
  const normal = (model * d.vec4f(v.normal, 0)).xyz;
  const tangent = (model * d.vec4f(v.tangent.xyz, 0)).xyz;
  const frame = d.mat3x3f(tangent, std.cross(normal, tangent) * v.tangent.w, normal); // @vertex
  const toLamp = std.normalize(vertex((lamp.position - world.xyz) * frame)); // @fragment
  const toEye = std.normalize(vertex((camera.position - world.xyz) * frame)); // @fragment

  const uv = v.uv * tiling.scale + tiling.offset; // @vertex
  const bump = std.normalize(std.textureSample(layout.$.bumps, layout.$.linear, uv).xyz - 0.5); // @fragment
  const albedo = std.textureSample(layout.$.image, layout.$.linear, uv).xyz;
  const highlight = std.pow(std.max(std.dot(bump, std.normalize(toLamp + toEye)), 0.0001), 32);
  const reflected = albedo * std.max(std.dot(bump, toLamp), 0.1) + highlight;
  return { $position: camera.viewProj * world, color: d.vec4f(reflected * (lamp.color * lamp.power), 1) };
});
