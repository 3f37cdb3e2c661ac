// A value that may be missing can be stored once it is known to be there.
// expect: 3111101, 4222020
export const f = (k: number) => {
  'use gpu';
  const digits = [0, 0, 0, 0, 0, 0, 0];
  const found = [3, 4].find((item) => item > k + 1);
  if (k > 0 && found !== undefined) digits[0] = found;
  let either, chosen, some;
  if (k > 1) either = 2;
  else either = 1;
  switch (k) {
    case 1:
      chosen = 1;
      break;
    default:
      chosen = 2;
  }
  for (let i = 1; i < 3; i++) digits[i] = either;
  digits[3] = chosen;
  if (k === 1) some = 1;
  digits[4] = some ?? 0;
  let last: number | null = null;
  for (let i = 0; i < 2; i++) {
    last = k > 1 ? 2 : null;
    if (last === null) continue;
    digits[5] = last;
  }
  if (some) digits[6] = some;
  return digits.reduce((all, digit) => all * 10 + digit);
};
