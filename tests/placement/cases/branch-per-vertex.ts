// Each vertex takes its own branch, and the fragment stage the first vertex's. What it reads from inside the branch is
// computed at all three. Fields of one object are separate values, also when a branch chooses the object.
import { d, std } from 'typegpu';
import { renderFn } from 'tercet';

export let viewProj = d.mat4x4f.identity();
export let model = d.mat4x4f.identity();
export let swollen = true;

function surface(position: d.v3f) {
  'use gpu';
  if (swollen) return { point: position * 1.1, shade: std.length(position) };
  return { point: d.vec3f(position), shade: d.f32(1) };
}

export const creased = renderFn({ position: d.vec3f, material: d.u32 })((v) => {
  'use gpu';
  const { point, shade } = surface(v.position);
  let color = d.vec3f(v.position);
  if (v.material === 1) {
    const lift = v.position.x * v.position.y * 0.1; // @vertex
    const turned = model * d.vec4f(v.position, 1); // @vertex
    point.z += lift;
    color = std.abs(turned.xyz) + lift;
  }
  return { $position: viewProj * d.vec4f(point, 1), color: d.vec4f(color, shade) };
});
