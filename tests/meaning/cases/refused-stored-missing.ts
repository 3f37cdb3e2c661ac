// An array does not keep that an element is missing, even when the test comes before the store.
// expect: refusal
// says: does not keep whether a value is missing
export const f = (k: number) => {
  'use gpu';
  const found = [1, 2];
  let gaps = 0;
  for (let i = 0; i < 2; i++) {
    if (found[k - 1] === undefined) gaps++; // error
    found[i] = [3, 4].find((item) => item > k + 2); // warning
  }
  return gaps;
};
