// JavaScript's names are made legal and unique, and hide nothing that is still needed.
import tgpu, { d, std } from 'typegpu';

const Row = d.struct({ 'first name': d.f32, '2nd': d.f32, filter: d.f32, $cost: d.f32, cost: d.f32 });
const Kept = d.struct({ speed: d.f32, unread: d.f32 }).$name('Boid');
const Clashing = d.struct({ mass: d.f32 }).$name('Boid');
const Odd = d.struct({ x: d.f32 }).$name('é 😀');
const layout = tgpu.bindGroupLayout({
  storage: { storage: Row },
  max: { uniform: Kept },
  target: { uniform: Clashing },
  odd: { uniform: Odd },
});

const f32 = (__hidden: number, größe: number) => {
  'use gpu';
  const min = __hidden * größe;
  const step = std.min(min, 1);
  let _ = step;
  for (let i = 0; i < 2; i++) {
    const step = _ * 2;
    _ += step + i;
  }
  return _;
};

const total = () => {
  'use gpu';
  const $ = layout.$.storage;
  const sum = $['first name'] + $['2nd'] + $.filter + $.$cost + $.cost;
  return f32(sum, std.max(layout.$.max.speed, layout.$.target.mass + layout.$.odd.x));
};

export const code = tgpu.resolve([total]);
