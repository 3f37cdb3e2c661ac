// `Math` counts a boolean as 0 or 1.
// expect: 105, 11

export const f = (k: number) => {
  'use gpu';
  return Math.abs(k > 1) + Math.max(k > 1, 0.5) * 10 + Math.sqrt(k < 2) * 100;
};
