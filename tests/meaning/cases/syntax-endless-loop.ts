// A loop with no condition ends by `return`.
// expect: 9, 15

export const f = (k: number) => {
  'use gpu';
  let n = k;
  while (true) {
    for (;;) {
      if (++n % 3 === 0) break;
    }
    if (n > 7 * k) return n;
  }
};
