// `entries` and `values` read each element when its turn comes, and a `var` exists before its declaration.
// expect: 2029, 2035
export const f = (k: number) => {
  'use gpu';
  const items = [1, 2, 3];
  let sum = 0;
  for (const [i, item] of items.entries()) {
    items[2] = 9 + k;
    sum += item * i;
  }
  for (const item of items.values()) {
    items[1] = 7 - k;
    sum += item === 6 ? 7 : item === 5 ? 11 : 0;
  }
  for (var n = 0; n < 4; n += step) {
    var step = 2;
    sum += 1000;
  }
  return sum;
};
