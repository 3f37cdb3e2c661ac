// A value that may be missing can be stored once it is known to be there.
// expect: 31, 41
export const f = (k: number) => {
  'use gpu';
  const best = [0, 1];
  const found = [3, 4].find((item) => item > k + 1);
  if (found !== undefined) best[0] = found;
  return best[0] * 10 + best[1];
};
