// Sharing that nothing can observe is a plain copy.
import { d, tgpu } from 'typegpu';

const io = tgpu.bindGroupLayout({ points: { storage: d.arrayOf(d.vec2f), access: 'mutable' } });

export const main = tgpu.computeFn({ workgroupSize: [1], in: { id: d.builtin.globalInvocationId } })(({ id }) => {
  'use gpu';
  const points = io.$.points;
  const held = points[id.x];
  points[id.x] = points[id.y];
  points[id.y] = held;

  let lowest = points[0];
  for (let i = 1; i < 8; i++) {
    if (points[i].y < lowest.y) lowest = points[i];
  }
  points[8] = lowest * 2;
});
