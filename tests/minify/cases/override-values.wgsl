// Legal at run time, but an error when the pipeline is made once a `let` is replaced by its override.
// options: { "constants": { "zero": 0, "wide": 40, "gain": 0 } }
@group(0) @binding(0) var<storage, read_write> io: array<i32, 16>;
override zero = 1;
override wide = 1u;
override gain = 1.0;

fn dividedBy(dividend: i32, divisorValue: i32) -> i32 { return dividend / divisorValue; }

@compute @workgroup_size(1)
fn main() {
  let divisorValue = zero;
  let shiftCount = wide;
  let gainValue = gain;
  io[0] = dividedBy(io[1], zero) + io[2] % (divisorValue * 2);
  io[1] <<= shiftCount;
  io[2] = clamp(io[2], 9, divisorValue) + extractBits(io[3], 1, shiftCount);
  for (var passIndex = 0; passIndex < io[3] / divisorValue; passIndex++) { io[4] += passIndex; }
  if io[15] < 0 {
    io[shiftCount] = i32(1 / gainValue + smoothstep(gainValue, 0, f32(io[5])));
  }
}
