import type { TgpuRoot } from 'typegpu';

const SIDE = 8;
const ROW_BYTES = 256;

export const createTarget = (root: TgpuRoot) => root.createTexture({ size: [SIDE, SIDE], format: 'rgba32float' }).$usage('render');

export async function readPixels(root: TgpuRoot, target: ReturnType<typeof createTarget>) {
  const buffer = root.device.createBuffer({ size: SIDE * ROW_BYTES, usage: GPUBufferUsage.COPY_DST | GPUBufferUsage.MAP_READ });
  const encoder = root.device.createCommandEncoder();
  encoder.copyTextureToBuffer({ texture: root.unwrap(target) }, { buffer, bytesPerRow: ROW_BYTES }, [SIDE, SIDE]);
  root.device.queue.submit([encoder.finish()]);
  await buffer.mapAsync(GPUMapMode.READ);
  return [...new Float32Array(buffer.getMappedRange())].filter((_, i) => i % (ROW_BYTES / 4) < SIDE * 4);
}
