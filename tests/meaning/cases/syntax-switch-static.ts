// A switch on a static string picks its clause at build time.
// expect: 32, -17

const mode: string = 'scale';
const apply = (x: number, how: string) => {
  'use gpu';
  switch (how) {
    case 'shift':
      return x + 1;
    case 'scale':
      if (x > 1) break;
      return x * 3;
    default:
      return missing;
  }
  return -x;
};

export const f = (k: number) => {
  'use gpu';
  return apply(k, mode) * 10 + apply(k, 'shift');
};
