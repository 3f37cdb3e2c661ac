// Only the run knows whether the alias is still in the buffer when it is written.
import { d, tgpu } from 'typegpu';

const io = tgpu.bindGroupLayout({ points: { storage: d.arrayOf(d.vec2f), access: 'mutable' } });

export const main = tgpu.computeFn({ workgroupSize: [1], in: { id: d.builtin.globalInvocationId } })(({ id }) => {
  'use gpu';
  const point = io.$.points[id.x];
  io.$.points[id.y] = d.vec2f();
  point.y = 5;
});
