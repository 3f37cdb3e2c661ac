// A literal can hold functions beside numbers that change.
// expect: 310, 325

export const f = (k: number) => {
  'use gpu';
  const filter = { gain: k, label: 'low', apply(x: number) { return x * this.gain; } };
  if (k > 1) filter.gain += 0.5;
  return filter.apply(10) + filter.label.length * 100;
};
