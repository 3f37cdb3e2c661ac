// A nested declaration can be called before it is written.
// expect: 202.5, 204.5

export const f = (k: number) => {
  'use gpu';
  let calls = 0;
  const result = twice(k) + twice(0.25);
  function twice(x: number) {
    calls++;
    return x * 2;
  }
  return result + calls * 100;
};
