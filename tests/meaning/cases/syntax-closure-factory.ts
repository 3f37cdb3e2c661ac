// A function returns a closure over its argument and its own variable.
// expect: 1728, 2738

const counterFrom = (start: number) => {
  'use gpu';
  let next = start;
  return () => next++;
};

export const f = (k: number) => {
  'use gpu';
  const count = counterFrom(k);
  const other = counterFrom(7);
  return count() * 1000 + other() * 100 + count() * 10 + other();
};
