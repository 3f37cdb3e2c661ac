// A callee's store widens the caller's literal.
// expect: 16.25, 21.25

const halve = (values: number[], state: { rest: number }) => {
  'use gpu';
  values[1] /= 2;
  state.rest += 0.25;
};

export const f = (k: number) => {
  'use gpu';
  const values = [k, k + 2];
  const state = { rest: 1 };
  halve(values, state);
  return values[1] * 10 + state.rest;
};
