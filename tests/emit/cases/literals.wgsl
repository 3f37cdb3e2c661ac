// Literals have a suffix only where nothing else gives their type.
fn scalars(x: f32, n: u32, flag: bool) -> f32 {
  var count = 1u;
  var total = 100000.0;
  count += (n & 0xffff) + (1u << n) * 0x9e3779b9;
  total += x * 0.5 + 1e-7 - 3.4028234e38 * select(1.0, 2.0, flag) + 16777218.0 / x;
  return total * f32(count) - -x + ldexp(1.0, i32(n)) + f32(i32(n) * -2147483648);
}

fn composites(i: u32) -> vec3f {
  const corners = array(vec2(0.0, 0.0), vec2(1.0, 0.0), vec2(0.0, 1.0), vec2(1.0, 1.0), vec2(0.5, 0.5));
  var weights = vec3u(1, 2, 3);
  weights[i] = 0;
  return mat3x2f(1, 2, 3, 4, 5, 6)[i].xyx * vec3f(weights) + vec3(corners[i], vec2f(3, 4)[i]);
}
