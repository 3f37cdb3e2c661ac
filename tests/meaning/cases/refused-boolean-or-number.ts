// `false` and 0 are one value once they share a type.
// expect: refusal
// says: a boolean or a number
export const f = (k: number) => {
  'use gpu';
  const bonus = k > 1 && 5;
  return bonus === false ? 1 : 2; // error
};
