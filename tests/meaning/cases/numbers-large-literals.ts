// Literals beyond i32 keep their size in a comparison.
// expect: 1011, 2111

export const f = (k: number) => {
  'use gpu';
  return (k < 3000000000 ? 1 : 0) + (k > -1e10 ? 10 : 0) + (k * 1e10 > 1.5e10 ? 100 : 0) + (k % 4294967296) * 1000;
};
