// Negative operands, divisors of zero and quotients that overflow, which GLSL leaves undefined.
fn probe(i: u32) -> vec4u {
  let a = i32(i) * 3 - 100;
  let b = i32(i % 7) - 3;
  var v = vec2i(a, -a) % vec2i(b, 5);
  v /= b;
  v += a % vec2i(b + 1, b);
  let least = -2147483647 - i32(i % 2);
  v.y ^= least / b + least % b;
  var u = vec2u(i * 77, i) / (i % 3);
  u %= vec2u(i % 5, 9);
  return vec4u(u32(a / b + (a / 4) * 1000), u32(a % b + (a % 7) * 100 + a % -3 * 10), u32(v.x * 100 + v.y), u.x * 100 + u.y);
}
