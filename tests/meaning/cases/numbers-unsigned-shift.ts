// `>>>` takes floats and negative numbers, and its result can go below zero again.
// expect: 152860.25, 152860.5

export const f = (k: number) => {
  'use gpu';
  const wide = (k * 1024.5 + 3000000000) >>> 20;
  return wide + (-k >>> 28) * 10000 + ((k >>> 1) - 3) / 4;
};
