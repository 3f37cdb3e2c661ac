import { d, tgpu } from 'typegpu';

export const sharedLayout = tgpu.bindGroupLayout({ gain: { uniform: d.f32 } }).$idx(0);
export const amplified = tgpu.fn([d.f32], d.f32)((x) => x * sharedLayout.$.gain);
export function neverCalled(x: number) {
  'use gpu';
  return x - 1;
}
export default (x: number) => {
  'use gpu';
  return amplified(x) + 1;
};
