// outcomes: specialized
import { d, std, tgpu } from 'typegpu';
import { output } from './lib/harness.ts';

const settings = { offset: d.vec3f(1, 2, 3), divisor: 1, isOn: false, turn: d.mat3x3f() };

export async function run(root, { scale, count, flag }) {
  const out = output(root);
  const length: number = count + 1;
  const scratchSpace = tgpu.workgroupVar(d.arrayOf(d.f32, length));
  const pipeline = root.createGuardedComputePipeline(() => {
    'use gpu';
    scratchSpace.$[2] = settings.offset.z + 1e25 / 1e25;
    out.$[0] = scratchSpace.$[2] + std.length(settings.offset);
    if (settings.isOn) out.$[1] = d.f32(settings.divisor);
    out.$[2] = std.mul(settings.turn, d.vec3f(1, 10, 100)).y;
  });
  settings.offset = d.vec3f(scale, -scale, 4);
  settings.divisor = -scale * 1e22;
  settings.isOn = !!flag;
  settings.turn = d.mat3x3f(1, 2, 3, 4, 5 * scale, 6, 7, 8, 9);
  pipeline.dispatchThreads();
  return out.read();
}
