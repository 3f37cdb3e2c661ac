// outcomes: compiled, typegpu
// generator: needed
// gone: onlyCompiled
import { d, tgpu } from 'typegpu';
import { output } from './lib/harness.ts';

const onlyCompiled = (x: number) => { 'use gpu'; return x * 3; };
const sharedHelper = tgpu.fn([d.f32], d.f32)((x) => x + 0.5);
const onCpu = (x: number) => { 'use gpu'; return sharedHelper(x) * 2; };

function repeated(inner, count: number) {
  let chain = inner;
  for (let i = 0; i < count; i++) {
    const previous = chain;
    chain = (x: number) => { 'use gpu'; return inner(previous(x)); };
  }
  return chain;
}

export async function run(root, { count }) {
  const out = output(root);
  root.createGuardedComputePipeline(() => { 'use gpu'; out.$[0] = onlyCompiled(sharedHelper(1)); }).dispatchThreads();
  const chain = repeated(sharedHelper, count);
  root.createGuardedComputePipeline(() => { 'use gpu'; out.$[1] = chain(d.f32(1)); }).dispatchThreads();
  return [await out.read(), onCpu(4)];
}
