fn probe(i: u32) -> vec4f {
  let x = f32(i) * 0.25 - 8;
  let parts = modf(vec2f(x, -x * 3));
  let split = frexp(x * 37);
  let pair = frexp(vec2f(x, 0.001));
  let eased = smoothstep(3, -5, x) + smoothstep(vec2f(-1), vec2f(2), vec2f(x)).y + smoothstep(x - 1, x + f32(i), 0);
  let half = quantizeToF16(vec2f(x, 0.5)).x + quantizeToF16(x * 2);
  return vec4f(
    x % 3 + (vec2f(x, 5) % -1.5).x * 10 + round(x) * 100,
    parts.fract.x + parts.whole.y + split.fract * 3 + f32(split.exp + pair.exp.y) + pair.fract.x,
    eased + saturate(x) + half + sign(x) + atan2(x, 2) + inverseSqrt(abs(x) + 1),
    fma(x + 1, x - 1, -x) + ldexp(x, i32(i % 9) - 4) - -x - (x - (1 - x)) / (2 * (x + 9)));
}
