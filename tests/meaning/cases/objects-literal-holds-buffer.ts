// A literal that holds a buffer's array can still be chosen at run time.
// expect: 5, 6
import { d, tgpu } from 'typegpu';

const root = await tgpu.init();
const trail = root.createMutable(d.arrayOf(d.f32, 2));

export const f = (k: number) => {
  'use gpu';
  const team = { lead: d.vec2f(1), trail: trail.$ };
  (k < 2 ? team : team).lead = d.vec2f(k + 4);
  return team.lead.x + team.trail[0];
};
