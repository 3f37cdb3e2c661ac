// An element out of range is noticed after an assignment, a choice, a return or a call, and so is its row.
// expect: 224222, 999999
const grid = [[1, 2], [3, 4]];

const item = (list: number[], index: number) => {
  'use gpu';
  return list[index];
};

const orNine = (x?: number) => {
  'use gpu';
  return x ?? 9;
};

export const f = (k: number) => {
  'use gpu';
  const list = [1, 2];
  const at = k * k;
  let held;
  held = list[at];
  const chosen = k > 5 ? undefined : list[at];
  const digits = [held ?? 9, chosen ?? 9, grid[at]?.[k & 1] ?? 9, item(list, at) ?? 9, orNine(list[at]), [0].map(() => list[at] ?? 9)[0]];
  return digits.reduce((sum, digit) => sum * 10 + digit, 0);
};
