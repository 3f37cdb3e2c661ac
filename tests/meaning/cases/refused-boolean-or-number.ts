// `false` and 0 are one value once they share a type, wherever that value goes.
// expect: refusal
// says: a boolean or a number
const bonusOf = (k: number) => {
  'use gpu';
  return k > 1 && 5;
};

const isOne = (value: number | boolean) => {
  'use gpu';
  return value === 1; // error
};

export const f = (k: number) => {
  'use gpu';
  const bonus = k > 1 && 5;
  let sum = bonus === false ? 1 : 2; // error
  sum += bonus === 0 ? 1 : 2; // error
  sum += bonusOf(k) !== k ? 1 : 2; // error
  sum += +isOne(k > 1 || 5);
  let state: number | boolean = 3;
  for (let i = 0; i < 2; i++) {
    switch (state) { // error
      case 0:
        sum++;
    }
    state = i > k;
  }
  const all = [1, 2];
  all[k - 1] = bonus;
  return sum + +(all[0] === 0); // error
};
