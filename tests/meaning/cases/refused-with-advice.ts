// expect: refusal
// says: did you mean `std.normalize`?
// says: read atomics with `std.atomicLoad`
// says: take one with `.createView()`
import { d, std, tgpu } from 'typegpu';

const root = await tgpu.init();
const count = root.createMutable(d.atomic(d.u32));
const picture = root.createTexture({ size: [1, 1], format: 'rgba8unorm' });

export const f = (k: number) => {
  'use gpu';
  const direction = d.vec2f(k).normalize(); // error
  const next = count.$ + 1; // error
  const texel = std.textureLoad(picture.$, d.vec2u(), 0); // error
  return direction.x + next + texel.x;
};
