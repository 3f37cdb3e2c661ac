// An array is made by its length and filled, and then widens as a literal does.
// expect: 1.5, 3

export const f = (k: number) => {
  'use gpu';
  const halves = new Array(4).fill(0);
  for (let i = 0; i < 4; i++) halves[i] = (i * k) / 2;
  return halves[3];
};
