// A function without the directive stays on the CPU.
// expect: refusal
// says: 'use gpu'

const helper = (x: number) => x * 2;

export const f = (k: number) => {
  'use gpu';
  return helper(k); // error
};
