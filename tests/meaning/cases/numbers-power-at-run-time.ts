// Powers of integers are exact, and a run-time exponent keeps the sign.
// expect: 1082.375, 1208.25

export const f = (k: number) => {
  'use gpu';
  return 3 ** (k + 3) + (-k) ** 3 + (k - 1) ** (k - 1) * 1000 + (k * -1.5) ** (k + 1) + 2 ** k / 16;
};
