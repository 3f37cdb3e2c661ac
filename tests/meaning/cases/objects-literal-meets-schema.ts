// A returned literal keeps its sharing where it meets a schema.
// expect: 62, 72
import { d } from 'typegpu';

const Body = d.struct({ at: d.vec2i, age: d.i32 });
const make = (at: d.v2i) => {
  'use gpu';
  return { at, age: 1 };
};

export const f = (k: number) => {
  'use gpu';
  const v = d.vec2i(k, 0);
  let body = Body();
  body = make(v);
  body.at.x += 5;
  const list = [make(v), Body()];
  list[0].at.y = 2;
  return v.x * 10 + v.y;
};
