// A value that is a boolean or a number can be used in every way that does not ask which.
// expect: 10111, 10056
export const f = (k: number) => {
  'use gpu';
  const bonus = k > 1 && 5;
  let flag: number | boolean = k > 1;
  const old = flag++;
  const others = old === 0 ? 100 : 0;
  return (bonus === 5 ? 50 : 10) + (+bonus === 0 ? 1 : 6) + others + (k === 0 ? 0 : 10000);
};
