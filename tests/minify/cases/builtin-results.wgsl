// The results of builtins have types with no name, which constants, zeroed variables and arrays still need.
// options: { "buffers": [[0, 1]] }
@group(0) @binding(0) var<storage, read_write> io: array<i32, 16>;
@group(0) @binding(1) var<storage, read_write> counter: atomic<i32>;
var<private> latestSplit = modf(2.5);

fn splitAgain() {
  io[10] += i32(latestSplit.whole * 100 + latestSplit.fract * 8) * io[11];
  latestSplit = modf(f32(io[10]) / 8);
}

@compute @workgroup_size(1)
fn main() {
  var scaled = frexp(f32(io[6]));
  if io[0] > 3 { scaled = frexp(1.5); }
  var splitList = array(modf(1.5), modf(f32(io[4]) / 2), modf(0f));
  splitAgain();
  splitAgain();
  splitList[io[1]] = latestSplit;
  var attempt = atomicCompareExchangeWeak(&counter, 0, 1);
  if io[3] > 0 { attempt = atomicCompareExchangeWeak(&counter, 7, 2); }
  let attempts = array(attempt, attempt);
  io[0] = scaled.exp + i32(splitList[io[1]].whole + splitList[io[0]].fract * 10) + attempts[io[0]].old_value;
}
