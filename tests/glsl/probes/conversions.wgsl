// A float saturates on its way to an integer.
fn probe(i: u32) -> vec4u {
  let x = (f32(i) - 30.5) * select(1.25, 1e9, i % 2 == 0);
  let flags = vec2<bool>(vec2f(x, f32(i % 3)));
  let lowest = i32(-2147483648) + i32(i);
  return vec4u(u32(x), bitcast<u32>(vec2i(vec2f(1, x)).y), bitcast<u32>(bitcast<f32>(bitcast<i32>(x))) + vec2u(flags).y, u32(lowest) ^ 4294967295);
}
