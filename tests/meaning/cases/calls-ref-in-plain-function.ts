// A plain function takes a ref of a number, which widens.
// expect: 2.25, 3.25
import { d } from 'typegpu';

const add = (total: d.ref<number>, amount: number) => {
  'use gpu';
  total.$ += amount;
};

export const f = (k: number) => {
  'use gpu';
  const total = d.ref(1);
  add(total, k);
  add(total, 0.25);
  return total.$;
};
