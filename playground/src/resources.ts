// What the page binds to a program: one image, one sampler, and the uniform buffers that it can fill.
import type { Drawable } from './protocol.ts';

export const IMAGE_SIZE = 256;

/** A chequerboard, as RGBA bytes. */
export const image = Uint8Array.from({ length: 4 * IMAGE_SIZE ** 2 }, (_, i) => {
  const [x, y] = [(i >> 2) % IMAGE_SIZE, Math.floor((i >> 2) / IMAGE_SIZE)];
  return i % 4 === 3 || (x ^ y) & (IMAGE_SIZE / 8) ? 255 : 110;
});

const AT_HAND = 'a 2D texture, a sampler, and uniform buffers of 32-bit numbers';

/** The `resources` of a draw, where `buffers` are by name. Throws if the program needs one that the page lacks. */
export function resourcesFor({ bindings }: Drawable, texture: object, sampler: object, buffers: Record<string, object>) {
  return Object.fromEntries(bindings.map((binding) => {
    if (Object.hasOwn(buffers, binding.name)) return [binding.name, buffers[binding.name]];
    if (binding.sampler?.type === 'filtering') return [binding.name, sampler];
    const { sampleType, viewDimension, multisampled } = binding.texture ?? {};
    if (sampleType?.endsWith('float') && viewDimension === '2d' && !multisampled) return [binding.name, texture];
    throw new Error(`The page has nothing to bind to \`${binding.name}\`. It has ${AT_HAND}`);
  }));
}
