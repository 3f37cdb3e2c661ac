// Parameters can be patterns with defaults and rests.
// expect: 5106, 5212

const area = ({ width, height = 3, ...rest }: { width: number; height?: number; depth: number }, [a, b = 5]: number[]) => {
  'use gpu';
  return width * height * rest.depth + a * 100 + b * 1000;
};

export const f = (k: number) => {
  'use gpu';
  return area({ width: k, depth: 2 }, [k]);
};
