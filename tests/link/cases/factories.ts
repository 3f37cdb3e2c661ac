// outcomes: specialized
import { d, tgpu } from 'typegpu';
import { output } from './lib/harness.ts';

function filling(root, target, step: number, size: number) {
  const filler = tgpu.computeFn({ workgroupSize: [size], in: { id: d.builtin.localInvocationIndex } })(({ id }) => {
    target.$[id] += d.f32(id + 1) * step;
  });
  return root.createComputePipeline({ compute: filler });
}

export async function run(root, { scale, count }) {
  const [first, second] = [output(root), output(root)];
  filling(root, first, 2, 4).dispatchWorkgroups(1);
  filling(root, second, 2, 2).dispatchWorkgroups(1);
  filling(root, second, 7, 2).dispatchWorkgroups(1);
  filling(root, first, scale, count).dispatchWorkgroups(1);
  return [await first.read(), await second.read()];
}
