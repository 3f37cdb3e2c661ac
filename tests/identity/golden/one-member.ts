// No large array or buffer element is copied to read one member: not for an alias, a choice or a call.
import { d, tgpu } from 'typegpu';

const Chunk = d.struct({ heights: d.arrayOf(d.f32, 1024), water: d.f32 });
const io = tgpu.bindGroupLayout({
  chunks: { storage: d.arrayOf(Chunk) },
  result: { storage: d.arrayOf(d.f32), access: 'mutable' },
});

const depthAt = (chunk: d.Infer<typeof Chunk>, cell: number) => {
  'use gpu';
  return chunk.water - chunk.heights[cell];
};

const slope = (heights: number[], cell: number) => {
  'use gpu';
  return heights[cell + 1] - heights[cell];
};

export const main = tgpu.computeFn({ workgroupSize: [64], in: { id: d.builtin.globalInvocationId } })(({ id }) => {
  'use gpu';
  const here = io.$.chunks[id.y];
  const next = io.$.chunks[id.y + 1];
  const wetter = here.water > next.water ? here : next;
  const local = d.arrayOf(d.f32, 256)();
  local[id.x] = wetter.heights[id.x];
  io.$.result[id.x] = depthAt(here, id.x) + depthAt(next, id.x) + slope(local, id.z);
});
