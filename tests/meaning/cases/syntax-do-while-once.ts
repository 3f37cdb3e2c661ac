// A `do` whose condition is false runs once, and `continue` ends it.
// expect: 11, 1

export const f = (k: number) => {
  'use gpu';
  let n = 0;
  do {
    n += 1;
    if (k > 1) continue;
    n += 10;
  } while (false);
  return n;
};
