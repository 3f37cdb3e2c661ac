// An object that the GPU cannot hold cannot be copied either.
// expect: refusal

export const f = (k: number) => {
  'use gpu';
  const shape = { size: k, scale: (x: number) => x * 2 };
  const other = shape.copy(); // error
  return other?.size ?? 0;
};
