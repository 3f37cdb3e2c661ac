// A closure that only a run-time value ends.
// expect: refusal

export const f = (k: number) => {
  'use gpu';
  const fib = (n: number): number => (n < 2 ? n : fib(n - 1) + fib(n - 2)); // error
  return fib(k + 5);
};
