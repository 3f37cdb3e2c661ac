// Written objects go by pointer. A buffer, or one variable twice, goes to a variant of the function instead.
import { d, tgpu } from 'typegpu';

const io = tgpu.bindGroupLayout({ points: { storage: d.arrayOf(d.vec2f), access: 'mutable' } });

const pull = (point: d.v2f, towards: d.v2f) => {
  'use gpu';
  point.x += (towards.x - point.x) / 2;
  point.y += (towards.y - point.y) / 2;
};

export const main = tgpu.computeFn({ workgroupSize: [1], in: { id: d.builtin.globalInvocationId } })(({ id }) => {
  'use gpu';
  const points = io.$.points;
  const pair = [points[0].xy, points[1].xy];
  const centre = d.vec2f();
  pull(centre, pair[0]);
  pull(pair[id.x], pair[id.y]);
  pull(points[id.x], centre);
  pull(points[id.y], pair[1]);
});
