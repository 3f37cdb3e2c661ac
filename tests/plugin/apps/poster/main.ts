// Every pipeline is compiled, with holes and variants, and one is a `renderFn`.
import { d, tgpu } from 'typegpu';
import { createBackdrop } from './backdrop.ts';
import { cornerLayout } from './sail-shape.ts';
import { createSail } from './sail.ts';
import { createTarget, readPixels } from './target.ts';

export async function run(input: { count: number; strength: number }) {
  const root = await tgpu.init();
  const view = createTarget(root);
  const cornerBuffer = root.createBuffer(d.arrayOf(d.vec2f, 3), [d.vec2f(-0.6, -0.5), d.vec2f(0.7, -0.4), d.vec2f(0, 0.8)]).$usage('vertex');
  const sail = createSail(root);
  const pictures = [];
  for (let i = 0; i < input.count; i++) {
    createBackdrop(root, i % 2 === 1, input.strength + i).withColorAttachment({ view }).draw(3);
    sail.turn(i * input.strength);
    sail.pipeline.with(cornerLayout, cornerBuffer).withColorAttachment({ color: { view, loadOp: 'load' } }).draw(3);
    pictures.push(await readPixels(root, view));
  }
  root.destroy();
  return pictures.flat();
}
