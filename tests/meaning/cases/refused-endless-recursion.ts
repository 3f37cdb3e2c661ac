// Recursion whose static argument never ends it.
// expect: refusal

const grow = (x: number, n: number): number => { // error?
  'use gpu'; // error?
  if (x > n) return n; // error?
  return grow(x, n + 1) + grow(x, n + 2); // error?
};

export const f = (k: number) => {
  'use gpu';
  return grow(k, 0);
};
