// What `>>>` gives is a plain number, which does not wrap at zero.
// expect: 1108.5, 758.75

export const f = (k: number) => {
  'use gpu';
  let balance = 0;
  for (let i = 0; i < 3; i++) balance += ((k >>> i) & 1) * 2 - 1;
  const hash = Math.imul(k, 2654435761) >>> 0;
  return balance + ((hash % 100) - 50) * 10 + (hash > k ? 1000 : 0) + (0x80000000 >> (k + 28)) / 8;
};
