// The app's values: checked against those that a shader was compiled for, or written into its holes.

/** The tolerance is relative, and no two integers are within it. */
export const like = (value: unknown, expected: unknown, tolerance: number): boolean =>
  Array.isArray(expected)
    ? expected.every((part, i) => like((value as unknown[] | undefined)?.[i], part, tolerance))
    : Object.is(value, expected) ||
      (typeof expected == 'number' &&
        typeof value == 'number' &&
        Math.abs(value - expected) <= tolerance * Math.min(Math.abs(expected) + 1e-6, 1e5));

function checked(value: number, isFit: boolean, kind: string) {
  if (!isFit) throw TypeError(`tercet: a shader needs ${kind}, but the app has ${value}`);
  return +value;
}

/** With an exponent, since WGSL reads a large whole number as an integer. */
export const float = (value: number) => checked(value, Number.isFinite(+value), 'a number').toExponential();

export const integer = (value: number) => checked(value, Number.isInteger(+value), 'an integer (or else a cast with d.f32)');

export const boolean = (value: unknown) => !!value;
