// What folding puts in one part of a divisor or of a shift's count, and a constant zero's sign.
@group(0) @binding(0) var<storage, read_write> io: array<i32, 8>;

@compute @workgroup_size(1)
fn main() {
  let divisors = vec2(1, 0);
  let quotient = vec2(io[6], io[5]) / vec2(io[1], divisors.y);
  io[0] = quotient.x * 10 + quotient.y;
  let wide = 33u;
  io[2] = (vec2(io[2], io[3]) << vec2(u32(io[4]), wide)).y;
  io[1] = bitcast<i32>(-0.0);
}
