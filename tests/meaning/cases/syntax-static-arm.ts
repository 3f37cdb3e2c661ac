// An arm that a static condition rules out is not checked.
// expect: 1, 2

const DEBUG = false;

export const f = (k: number) => {
  'use gpu';
  if (DEBUG) return undefinedName(`${k}`);
  return typeof k === 'number' && !DEBUG ? k : k.nothing;
};
