// A callee may choose between a new object and a literal that holds a buffer's array.
// expect: 20, 37
import { d, tgpu } from 'typegpu';

const root = await tgpu.init();
const Route = d.struct({ speed: d.i32, stops: d.arrayOf(d.i32, 2) });
const saved = root.createMutable(Route);

const total = (given: d.Infer<typeof Route>, k: number) => {
  'use gpu';
  const route = k > 1 ? given : Route({ speed: 2, stops: [0, 0] });
  return route.speed * 10 + route.stops[1];
};

export const f = (k: number) => {
  'use gpu';
  saved.$.stops[1] = 7;
  return total({ speed: d.i32(3), stops: saved.$.stops }, k);
};
