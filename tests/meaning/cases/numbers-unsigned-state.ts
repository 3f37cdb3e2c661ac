// A generator's state is unsigned after `>>> 0`, though it started from an i32.
// expect: 49.3542, 82.2886

export const f = (k: number) => {
  'use gpu';
  let state = k * 77777;
  for (let i = 0; i < 5; i++) {
    state ^= state << 13;
    state ^= state >> 17;
    state >>>= 0;
  }
  return state / 4294967296 + (state % 100);
};
