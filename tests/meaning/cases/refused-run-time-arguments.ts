// A built-in that needs a constant says so, and never goes on without it.
// expect: refusal

export const f = (k: number) => {
  'use gpu';
  const list = new Array(k); // error
  const flat = [[1, [2, 3]]].flat(k); // error
  const pieces = 'a,b'.split(',', k); // error
  return list.length + flat.length + pieces.length;
};
