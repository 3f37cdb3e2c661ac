// The fields and elements of a literal widen as variables do.
// expect: 3076.5, 3102.25

export const f = (k: number) => {
  'use gpu';
  const sums = [0, 0, 0];
  const state = { count: 0, inner: { total: 0 } };
  for (let i = 0; i < 3; i++) {
    sums[i] += (i + k) / 4;
    state.inner.total += sums[i];
    state.count++;
  }
  return sums[2] * 100 + state.inner.total + state.count * 1000;
};
