// Which function a variable holds must be known.
// expect: refusal

const first = (x: number) => {
  'use gpu';
  return x;
};
const second = (x: number) => {
  'use gpu';
  return -x;
};

export const f = (k: number) => {
  'use gpu';
  const chosen = k > 1 ? first : second; // error
  return chosen(k);
};
