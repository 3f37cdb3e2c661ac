// Inner names hide outer ones, also outer functions and constants.
// expect: 804, 904

const scale = 7;
const step = (x: number) => {
  'use gpu';
  return x + scale;
};

export const f = (k: number) => {
  'use gpu';
  const before = step(k);
  {
    const step = 3;
    let scale = step;
    for (let k = 0; k < 2; k++) scale += k;
    return before * 100 + scale;
  }
};
