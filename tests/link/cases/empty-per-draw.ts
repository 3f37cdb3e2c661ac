// A variable that starts empty is read at every dispatch, like any other.
// outcomes: compiled
// result: [1, 10, 0, 0], [2, 50, 1, 0]
import { d } from 'typegpu';
import { cpu } from 'tercet';
import { output } from './lib/harness.ts';

export async function run(root) {
  const out = output(root), results = [];
  const near = { depth: 1 }, far = { depth: 2 };
  let camera = null, speed, isFast;
  const slowDown = () => { camera = near; speed = 1; isFast = false; };
  const speedUp = () => { camera = far; speed = 5; isFast = true; };
  const pipeline = root.createGuardedComputePipeline(() => {
    'use gpu';
    const travelled = speed * 10;
    out.$[0] = cpu(d.f32(camera.depth));
    out.$[1] = cpu(travelled);
    out.$[2] = cpu(isFast ? 1 : 0);
  });
  for (const change of [slowDown, speedUp]) {
    change();
    pipeline.dispatchThreads();
    results.push(await out.read());
  }
  return results;
}
