// `null` stands for an object that a branch may or may not give.
// expect: 904.5, 317
import { d } from 'typegpu';

export const f = (k: number) => {
  'use gpu';
  let hit = null;
  for (let i = 0; i < 3; i++) if (i > k) hit = { distance: i + 0.5, normal: d.vec2f(i) };
  const chosen = k > 1 ? d.vec2f(3) : null;
  return (hit?.normal.x ?? 7) + (hit === null ? 10 : hit.distance) + (chosen ? chosen.x : 9) * 100;
};
