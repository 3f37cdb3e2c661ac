// Misspelt names and members get suggestions.
// expect: refusal
// says: did you mean `radius`?
// says: did you mean `position`?
// says: did you mean `normalize`?
// says: did you mean `vec3f`?
// says: did you mean `gain`?
// says: did you mean `std.sin`?
import { d, std } from 'typegpu';

const Ball = d.struct({ position: d.vec2f });
const settings = { gain: 2 };
const radius = 2;

export const f = (k: number) => {
  'use gpu';
  const a = raduis * k; // error
  const b = Ball().postion; // error
  const c = std.normalise(d.vec2f(k)); // error
  const e = d.vec3ff(k); // error
  const g = settings.gian * k; // error
  const h = sin(k); // error
  return a + b.x + c.x + e.x + g + h;
};
