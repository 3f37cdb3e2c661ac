// No order holds with `undefined`, after it has gone through calls, choices and variables. `null` counts as zero.
// expect: 151022, 110010
const isSmall = (value: number | undefined) => {
  'use gpu';
  return value < 1;
};

const fiveIf = (wanted: boolean) => {
  'use gpu';
  let five;
  if (wanted) five = 5;
  return five;
};

export const f = (k: number) => {
  'use gpu';
  const maybe = fiveIf(k > 1);
  let copy = 3;
  copy = k > 0 ? maybe : 0;
  let other;
  if (k > 1) other = 6;
  let level: number | null = 4;
  if (k > 1) level = null;
  const small = +isSmall(maybe) + +(copy < 1) + +(fiveIf(k > 1) <= 0);
  const bits = [1, 2].find((item) => item > k) | 0;
  return 100000 + (level === null ? 1 : level + 1) * 10000 + +(copy === other) * 1000 + small * 100 + (level + k > 2 ? 20 : 10) + bits;
};
