// `continue` and `break` in a switch in a loop, and labels that are not integers.
// expect: 9154, 3165

export const f = (k: number) => {
  'use gpu';
  let total = 0;
  for (let i = 0; i < 6; i++) {
    switch (i / 2 + k) {
      case 1.5:
        continue;
      case k + 1:
        total += 100;
        break;
      case 3:
      case 3.5: {
        const bonus = i * 1000;
        total += bonus;
      }
      default:
        total += 1;
    }
    total += 10;
  }
  return total;
};
