// Shadow mapping. The first pass has no fragment stage, and in the second the way into the map is per vertex.
import tgpu, { d, std } from 'typegpu';
import { renderFn } from 'tercet';

const layout = tgpu.bindGroupLayout({ shadowMap: { texture: d.textureDepth2d() }, nearer: { sampler: 'comparison' } });

export let viewProj = d.mat4x4f.identity();
export let model = d.mat4x4f.identity();
export let sun = { viewProj: d.mat4x4f.identity(), direction: d.vec3f(0, -1, 0), color: d.vec3f(1) };
export let albedo = d.vec3f(1);
const bias = 0.005;

export const caster = renderFn({ position: d.vec3f })((v) => {
  'use gpu';
  return { $position: sun.viewProj * model * d.vec4f(v.position, 1) };
});

export const shadowed = renderFn({ position: d.vec3f, normal: d.vec3f })((v) => {
  'use gpu';
  const point = d.vec4f(v.position, 1);
  const fromSun = sun.viewProj * model * point; // @vertex
  const inMap = fromSun.xy * d.vec2f(0.5, -0.5) + 0.5; // @vertex
  const sunlit = std.textureSampleCompare(layout.$.shadowMap, layout.$.nearer, inMap, fromSun.z - bias); // @fragment
  const normal = std.normalize((model * d.vec4f(v.normal, 0)).xyz);
  const facing = std.max(std.dot(normal, std.normalize(std.neg(sun.direction))), 0); // @fragment
  return { $position: viewProj * model * point, color: d.vec4f(albedo * 0.2 + albedo * sun.color * (facing * sunlit), 1) };
});
