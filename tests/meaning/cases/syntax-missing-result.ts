// A function may give `undefined` to a caller that tests for it, and take it too.
// expect: 21.5, 14

const search = (wanted: number) => {
  'use gpu';
  for (let i = 0; i < 2; i++) if (i === wanted) return i + 0.5;
  return undefined;
};

const orFour = (x?: number) => {
  'use gpu';
  return x ?? 4;
};

export const f = (k: number) => {
  'use gpu';
  const found = search(k);
  return (found === undefined ? 10 : 20) + orFour(found);
};
