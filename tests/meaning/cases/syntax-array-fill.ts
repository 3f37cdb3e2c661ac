// `fill` and `reverse` write in place, and `at` counts from either end.
// expect: 116.5, 276

export const f = (k: number) => {
  'use gpu';
  const weights = [1, 2, 3];
  weights.fill(k + 0.5, 1).reverse();
  return weights[0] * 10 + weights.at(-k) * 100 + weights.at(k);
};
