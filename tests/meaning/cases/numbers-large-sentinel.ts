// A round number that an i32 cannot hold gets a warning. The constant of a hash does not.
// expect: 10, 11
export const f = (k: number) => {
  'use gpu';
  let unused = 4e9; // warning
  unused = Math.min(unused, k);
  return (k + 0x9e3779b9) & 15;
};
