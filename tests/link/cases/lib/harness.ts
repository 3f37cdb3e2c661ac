import { d } from 'typegpu';

export const output = (root, length = 4) => root.createMutable(d.arrayOf(d.f32, length));

/** Draws into one pixel for each format, and gives what is in each. */
export async function pixels(root, count, draw) {
  const textures = Array.from({ length: count }, () =>
    root.createTexture({ size: [1, 1], format: 'rgba32float' }).$usage('render'));
  draw(...textures.map((view) => ({ view, loadOp: 'clear', storeOp: 'store' })));
  const buffer = root.createBuffer(d.arrayOf(d.f32, 4 * count));
  const encoder = root.device.createCommandEncoder();
  textures.forEach((texture, i) =>
    encoder.copyTextureToBuffer({ texture: root.unwrap(texture) }, { buffer: root.unwrap(buffer), offset: 16 * i }, [1, 1]));
  root.device.queue.submit([encoder.finish()]);
  return buffer.read();
}
