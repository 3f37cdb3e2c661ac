// Static arguments end recursion through two functions.
// expect: -11, -15

const even = (x: number, n: number): number => {
  'use gpu';
  return n === 0 ? x : odd(x + 1, n - 1);
};
const odd = (x: number, n: number): number => {
  'use gpu';
  return n === 0 ? -x : even(x * 2, n - 1);
};

export const f = (k: number) => {
  'use gpu';
  return even(k, 5);
};
