// Stands for a reader's folder of TypeGPU projects.
import tgpu, { d } from 'typegpu';

const root = await tgpu.init();
const numbers = root.createMutable(d.arrayOf(d.f32, 16));

const double = tgpu.computeFn({ in: { id: d.builtin.globalInvocationId }, workgroupSize: [16] })(({ id }) => {
  'use gpu';
  numbers.$[id.x] *= 2;
});

root.createComputePipeline({ compute: double }).dispatchWorkgroups(1);
