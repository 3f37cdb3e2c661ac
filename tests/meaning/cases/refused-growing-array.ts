// An array cannot grow on the GPU, and one that the app grows has no static length.
// expect: refusal
// says: is written here

const history = [1];
export const remember = (n: number) => history.push(n);

export const f = (k: number) => {
  'use gpu';
  const list = [k];
  list.push(2); // error
  let sum = 0;
  for (const n of history) sum += n; // error
  return sum;
};
