// outcomes: specialized, typegpu, typegpu, typegpu
// generator: needed
// The app's choices differ only in a workgroup size, in a layout, or in which of two things with one name is meant.
import { d, tgpu } from 'typegpu';
import { output } from './lib/harness.ts';

function bySize(root, out, choice: number) {
  const kernels = [1, 3].map((size) =>
    tgpu.computeFn({ workgroupSize: [size], in: { i: d.builtin.localInvocationIndex } })(({ i }) => {
      out.$[i] = 1;
    }));
  root.createComputePipeline({ compute: kernels[choice] }).dispatchWorkgroups(1);
}

function byLayout(root, out, choice: number) {
  const kernels = [4, 12].map((size) => {
    const pair = root.createBuffer(d.struct({ a: d.size(size, d.f32), b: d.f32 }), out.buffer.buffer).$usage('storage').as('mutable');
    return () => {
      'use gpu';
      pair.$.b = 5;
    };
  });
  root.createGuardedComputePipeline(kernels[choice]).dispatchThreads();
}

function byFunction(root, out, choice: number) {
  const scalers = [2, 3].map((factor) => (x: number) => {
    'use gpu';
    return x * factor;
  });
  const chosen = scalers[choice];
  root.createGuardedComputePipeline(() => {
    'use gpu';
    out.$[0] = scalers[0](1.5) + scalers[1](1.5);
    out.$[1] = chosen(1.5);
  }).dispatchThreads();
}

function byVariable(root, out, choice: number) {
  const cells = [1, 1].map((first) => tgpu.privateVar(d.f32, first));
  const chosen = cells[choice];
  root.createGuardedComputePipeline(() => {
    'use gpu';
    chosen.$ = 5;
    out.$[0] = cells[0].$;
    out.$[1] = cells[1].$;
  }).dispatchThreads();
}

export function run(root, { count }) {
  const outs = [output(root), output(root), output(root), output(root)];
  bySize(root, outs[0], count % 2);
  byLayout(root, outs[1], count % 2);
  byFunction(root, outs[2], count % 2);
  byVariable(root, outs[3], count % 2);
  return Promise.all(outs.map((out) => out.read()));
}
