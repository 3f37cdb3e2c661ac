// outcomes: compiled, compiled, compiled
// generator: needed
import { output } from './lib/harness.ts';

export async function run(root, input) {
  const out = output(root);
  const increment = () => {
    'use gpu';
    out.$[0] += 1;
  };
  input.spareRoot?.createGuardedComputePipeline(increment).dispatchThreads();
  input.spare?.root.createGuardedComputePipeline(increment).dispatchThreads();
  root?.createGuardedComputePipeline(increment).dispatchThreads();
  root['createGuardedComputePipeline'](increment).dispatchThreads();
  return out.read();
}
