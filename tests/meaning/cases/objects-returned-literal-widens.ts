// A returned literal widens, and stays the same object.
// expect: 1.5, 2.5

const same = (values: number[]) => {
  'use gpu';
  return values;
};

export const f = (k: number) => {
  'use gpu';
  const values = [k, 2];
  same(values)[0] += 0.5;
  return values[0];
};
