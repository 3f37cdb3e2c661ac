// A form of a built-in that the compiler does not have is an error, and not a missing value.
// expect: refusal

export const f = (k: number) => {
  'use gpu';
  return 'abc'.startsWith('b', 1) ? k : 0; // error
};
