// Conditions, commas and effects as statements.
// expect: 202.5, 330

export const f = (k: number) => {
  'use gpu';
  let a = 0;
  let b = (a++, a + k);
  k > 1 && (b *= 10);
  k > 1 ? a++ : (b += 0.5);
  void a++;
  return a * 100 + b;
};
