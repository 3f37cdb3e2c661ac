// steps: fold dead ir
// Only what holds for every value: `x + 0` changes -0, `x * 0` an infinity, and `!(x < y)` a NaN.
fn integers(x: i32, y: i32) -> bool {
  let zero = 0;
  return !((x + zero) * 1 + y * zero < i32(u32(y)));
}

fn floats(x: f32, y: f32) -> bool {
  let zero = 0.0;
  return !((x + zero) * 1 - zero + y * zero < -(-y));
}

fn choices(c: bool) -> f32 {
  return f32(select(1, 3, c)) + f32(i32(c));
}

fn never_folded() -> f32 {
  let zero = 0.0;
  return 1 / zero;
}
