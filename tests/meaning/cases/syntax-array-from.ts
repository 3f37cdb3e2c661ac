// Arrays can be made and searched in GPU code.
// expect: 10214, 11604

export const f = (k: number) => {
  'use gpu';
  const squares = Array.from({ length: 4 }, (_, i) => i * i + k);
  return squares[k] * 100 + (squares.includes(5) ? 10 : 0) + squares.slice(1).concat([7]).length + squares.at(-1) * 1000;
};
