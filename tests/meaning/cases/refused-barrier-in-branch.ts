// A barrier under a condition that differs between invocations.
// expect: refusal
import { std } from 'typegpu';

export const f = (k: number) => {
  'use gpu';
  if (k > 1) {
    std.workgroupBarrier(); // error
  }
  return k;
};
