// Four vec3f fill three slots, and a flat integer, boolean and float share one.
// varyingSlots <= 4
import { d, std } from 'typegpu';
import { flat, renderFn, vertex } from 'tercet';

export let viewProj = d.mat4x4f.identity();

export const packed = renderFn({ position: d.vec3f, normal: d.vec3f, color: d.vec4f, material: d.u32 })((v) => {
  'use gpu';
  const unit = vertex(std.normalize(v.position));
  const signed = flat(d.i32(v.material) - 1);
  const isLeft = flat(v.position.x < 0);
  const first = flat(v.color.w);
  const color = unit * v.position + v.normal * v.color.xyz * first;
  return { $position: viewProj * d.vec4f(v.position, 1), color: d.vec4f(color, isLeft ? d.f32(signed) * v.normal.x : v.normal.y) };
});
