// A per-vertex index reads per vertex, and the vertex stage may not see a buffer that shaders write.
import tgpu, { d } from 'typegpu';
import { renderFn } from 'tercet';

const layout = tgpu.bindGroupLayout({ colors: { storage: d.arrayOf(d.vec4f, 3), access: 'mutable' } });

export const painted = renderFn({ position: d.vec3f, material: d.u32 })((v) => {
  'use gpu';
  const color = d.vec4f(layout.$.colors[v.material]); // @error
  return { $position: d.vec4f(v.position, 1), color };
});
