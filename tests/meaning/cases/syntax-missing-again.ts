// A variable can lose its value, and then matches no number.
// expect: 223, 110

export const f = (k: number) => {
  'use gpu';
  let limit = 0;
  if (k < 2) limit = undefined;
  let clause = 2;
  switch (limit) {
    case 0:
      clause = 1;
  }
  return (limit ?? 3) + (limit < 9 ? 10 : 20) + clause * 100;
};
