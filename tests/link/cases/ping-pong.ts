// outcomes: specialized, specialized
import { d, std, tgpu } from 'typegpu';
import { output } from './lib/harness.ts';

const OFFSETS = tgpu.const(d.arrayOf(d.f32, 2), [0.5, 0.25]);

export async function run(root, { count }) {
  const sides = [output(root), output(root)];
  const steps = [0, 1].map((side) => {
    const other = 1 - side;
    return root.createGuardedComputePipeline((i) => {
      'use gpu';
      sides[side].$[i] = sides[other].$[i] + OFFSETS.$[side];
    });
  });
  for (let i = 0; i < count; i++) steps[i % 2].dispatchThreads(4);

  const total = root.createMutable(d.f32);
  root.createGuardedComputePipeline(() => {
    'use gpu';
    total.$ = std.extensionEnabled('subgroups') ? 1 : 2;
  }).dispatchThreads();
  return Promise.all([...sides, total].map((buffer) => buffer.read()));
}
