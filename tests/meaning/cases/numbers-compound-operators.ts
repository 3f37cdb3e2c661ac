// Every compound assignment.
// expect: 1694.5, 2891.5

export const f = (k: number) => {
  'use gpu';
  let a = k + 12;
  a %= 5;
  a <<= 3;
  a |= 1;
  a ^= 2;
  a &= 0x7f;
  a >>= 1;
  a **= 2;
  let b = k - 1;
  b ||= 4;
  b &&= b + 0.5;
  return a * 10 + b;
};
