// An array or a struct does not keep that a value is missing, so a store must be sure that it is not.
// expect: refusal
// says: does not keep whether a value is missing
export const f = (k: number) => {
  'use gpu';
  const found = [1, 2];
  found[0] = [3, 4].find((item) => item > k + 2); // error
  let last: number | null = 1;
  for (let i = 0; i < 2; i++) {
    found[i] = last; // error
    last = last === k ? null : 2;
  }
  let half;
  if (k > 1) half = k / 2;
  const pair = { half, k }; // error
  pair.k++;
  return found[k - 1];
};
