// outcomes: compiled
// gone: neverCalled
import { d } from 'typegpu';
import { output } from './lib/harness.ts';
import * as shapes from './lib/shapes.ts';

export async function run(root) {
  const out = output(root);
  const buffer = root.createBuffer(d.f32, 5).$usage('uniform');
  root.createGuardedComputePipeline(() => { 'use gpu'; out.$[0] = shapes.default(d.f32(2)); })
    .with(root.createBindGroup(shapes.sharedLayout, { gain: buffer }))
    .dispatchThreads();
  return out.read();
}
