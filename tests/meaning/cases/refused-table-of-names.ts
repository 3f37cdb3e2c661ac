// expect: refusal
// says: keep only numbers, vectors and structs in it

const materials = [{ name: 'air', index: 1 }, { name: 'glass', index: 1.5 }];

export const f = (k: number) => {
  'use gpu';
  return materials[k % 2].index; // error
};
