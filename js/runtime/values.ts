// The app's values: checked against those that a shader was compiled for, or written into its holes.

/** The compiler's `Math.sin` may differ from this engine's in the last place, but no two integers are alike. */
export const like = (value: unknown, expected: unknown): boolean =>
  Array.isArray(expected)
    ? expected.every((part, i) => like((value as unknown[] | undefined)?.[i], part))
    : Object.is(value, expected) ||
      (typeof expected == 'number' &&
        typeof value == 'number' &&
        Math.abs(value - expected) < 1e-6 * Math.min(Math.abs(expected) + 1e-6, 1e5));

function checked(value: number, isFit: boolean, kind: string) {
  if (!isFit) throw TypeError(`tercet: a shader needs ${kind}, but the app has ${value}`);
  return +value;
}

/** With an exponent, since WGSL reads a large whole number as an integer. */
export const float = (value: number) => checked(value, Number.isFinite(+value), 'a number').toExponential();

export const integer = (value: number) => checked(value, Number.isInteger(+value), 'an integer');

export const boolean = (value: unknown) => !!value;
