// `var` belongs to its function.
// expect: 33, 44.5

export const f = (k: number) => {
  'use gpu';
  for (var i = 0; i < k + 2; i++) var last = i * 1.5;
  return i * 10 + last;
};
