// A name for one of several objects is a tag. That also serves what cannot be copied.
import { d, std, tgpu } from 'typegpu';

const io = tgpu.bindGroupLayout({
  front: { storage: d.arrayOf(d.f32), access: 'mutable' },
  back: { storage: d.arrayOf(d.f32), access: 'mutable' },
  counts: { storage: d.struct({ low: d.atomic(d.u32), high: d.atomic(d.u32) }), access: 'mutable' },
});

const lastOf = (values: number[]) => {
  'use gpu';
  return values[values.length - 1];
};

const counterFor = (value: number) => {
  'use gpu';
  return value > 0.5 ? io.$.counts.high : io.$.counts.low;
};

export const main = tgpu.computeFn({ workgroupSize: [1], in: { id: d.builtin.globalInvocationId } })(({ id }) => {
  'use gpu';
  let from = io.$.front;
  let to = io.$.back;
  for (let round = d.u32(0); round < id.y; round++) {
    to[id.x] = from[id.x] + from[id.x + 1];
    const spare = from;
    from = to;
    to = spare;
  }
  std.atomicAdd(counterFor(lastOf(from)), 1);
});
