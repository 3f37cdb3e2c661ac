// A variable written with a point does not wrap.
// expect: 1, 8

export const f = (k: number) => {
  'use gpu';
  let product = 1.0;
  for (let i = 0; i < 3; i++) product *= 100000 * k;
  return product / 1e15;
};
