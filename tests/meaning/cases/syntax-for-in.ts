// `for…in` goes over static keys.
// expect: 104.75, 109.5

const weights = { near: 1, far: 0.25 };

export const f = (k: number) => {
  'use gpu';
  let sum = 0;
  for (const key in weights) sum += weights[key] * k * key.length;
  return sum + ('far' in weights ? 100 : 0);
};
