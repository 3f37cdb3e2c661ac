// A variable that starts without a value is missing until a store runs.
// expect: 1271, 2102

export const f = (k: number) => {
  'use gpu';
  let best;
  for (const x of [3, k, 5]) if (best === undefined || x < best) best = x;
  let late;
  if (k > 1) late = 0;
  let set;
  set ??= k;
  return best + (late ?? 7) * 10 + (late === 0 ? 100 : 200) + set * 1000;
};
