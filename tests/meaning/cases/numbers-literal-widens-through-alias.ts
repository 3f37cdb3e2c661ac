// So does a store through another name.
// expect: 13.5, 16.5

export const f = (k: number) => {
  'use gpu';
  const first = [1, 2];
  let current = [3, 4];
  if (k > 1) current = first;
  current[0] += 0.5;
  return first[0] * 10 + current[0];
};
