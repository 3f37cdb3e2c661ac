// A value that is in fact always there may be stored, though the compiler cannot see that it is.
// expect: 309, 327
// says: which is stored as zero
const palette = [3, 9, 27, 81];

export const f = (k: number) => {
  'use gpu';
  let least;
  for (const colour of palette) if (least === undefined || colour < least) least = colour;
  const picked = [0, 0];
  picked[0] = least!; // warning
  picked[1] = palette.find((colour) => colour > k * 5)!; // warning
  return picked[0] * 100 + picked[1];
};
