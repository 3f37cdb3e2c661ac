// A quotient is rounded exactly after a variable or a call, and by `Math.round`.
// expect: -89, -278

const ratio = (a: number, b: number) => {
  'use gpu';
  return a / b;
};

export const f = (k: number) => {
  'use gpu';
  let whole = (k * 49) / 49;
  whole = Math.floor(whole);
  return whole + Math.floor(ratio(k * 41, 41)) * 10 + Math.round((-k * 147) / 98) * 100;
};
