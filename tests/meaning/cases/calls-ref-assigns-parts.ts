// Assigning through a ref gives the object the other's parts.
// expect: 173, 273
import { d, tgpu } from 'typegpu';

const Body = d.struct({ at: d.vec2i, age: d.i32 });
const reset = tgpu.fn([d.ptrFn(Body)])((body) => {
  'use gpu';
  body.$ = Body({ at: d.vec2i(7), age: 3 });
});

export const f = (k: number) => {
  'use gpu';
  const body = Body({ at: d.vec2i(k), age: 0 });
  const old = body.at;
  reset(d.ref(body));
  return old.x * 100 + body.at.x * 10 + body.age;
};
