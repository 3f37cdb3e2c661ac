// A labelled block can be left from inside a loop.
// expect: 9, 4

export const f = (k: number) => {
  'use gpu';
  let found = -1;
  search: {
    for (const n of [4, 9, 10]) {
      if (n % (k + 1) === 1) {
        found = n;
        break search;
      }
    }
    found = 0;
  }
  return found;
};
