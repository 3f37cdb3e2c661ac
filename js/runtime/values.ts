// The app's values: checked against those that a shader was compiled for, or written into its holes.

/** The tolerance is relative, and no two integers are within it. */
export const like = (value: unknown, expected: unknown, tolerance: number): boolean =>
  Array.isArray(expected)
    ? (value as unknown[] | undefined)?.length == expected.length &&
      expected.every((part, i) => like((value as unknown[])[i], part, tolerance))
    : Object.is(value, expected) ||
      (typeof expected == 'number' &&
        typeof value == 'number' &&
        Math.abs(value - expected) <= tolerance * Math.min(Math.abs(expected) + 1e-6, 1e5));

function checked(value: number, isFit: boolean, kind: string) {
  if (!isFit) throw TypeError(`tercet: a shader needs ${kind}, but the app has ${value}`);
  return +value;
}

const finite = (value: number) => checked(value, Number.isFinite(+value), 'a number');

/** With an exponent, since WGSL reads a large whole number as an integer. */
export const float = (value: number) => finite(value).toExponential();

export const integer = (value: number) => checked(value, Number.isInteger(+value), 'an integer (or else a cast with d.f32)');

export const unsigned = (value: number) => checked(integer(value), value >= 0, 'an unsigned integer (or else a cast with d.i32)');

/** For a value that the shader only casts. As in TypeGPU, an integer wraps and a fraction saturates. */
const cast = (value: number, least: number, most: number) =>
  Number.isInteger(finite(value)) ? value : Math.min(Math.max(value, least), most);

export const u32 = (value: number) => cast(value, 0, 2 ** 32 - 1) >>> 0;

export const i32 = (value: number) => cast(value, -(2 ** 31), 2 ** 31 - 1) | 0;

export const boolean = (value: unknown) => !!value;
