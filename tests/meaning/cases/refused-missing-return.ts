// A value on one path and none on another.
// expect: refusal

const maybe = (x: number) => { // error
  'use gpu';
  if (x > 1) return x;
};

export const f = (k: number) => {
  'use gpu';
  return maybe(k) + 1;
};
