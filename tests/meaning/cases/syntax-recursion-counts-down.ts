// A static argument still ends a recursion after it is assigned.
// expect: 7, 8

const sum = (n: number, total: number): number => {
  'use gpu';
  if (n === 0) return total;
  n--;
  return sum(n, total + n);
};

export const f = (k: number) => {
  'use gpu';
  return sum(4, k);
};
