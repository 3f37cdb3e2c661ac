// outcomes: specialized, specialized
import { output } from './lib/harness.ts';

let zoom = 1;

export async function run(root, input) {
  const out = output(root);
  for (const epsilon of [1e-13, 5e-13]) {
    root.createGuardedComputePipeline(() => { 'use gpu'; out.$[0] += epsilon * 1e13; }).dispatchThreads();
  }
  if (input.flag) zoom = 0.5;
  root.createGuardedComputePipeline((i) => { 'use gpu'; out.$[1] = (i + 5) * zoom; }).dispatchThreads(1);
  return out.read();
}
