// A function whose end is never reached, and a loop that folding leaves with no way out, must still compile.
@group(0) @binding(0) var<storage, read_write> io: array<i32, 64>;

fn firstAbove(threshold: i32) -> i32 {
  var slotIndex = 0;
  loop {
    if io[slotIndex] > threshold { return slotIndex; }
    slotIndex++;
  }
}
fn signOf(candidate: i32) -> i32 {
  if candidate < 0 { io[30]++; return -1; } else if candidate > 0 { io[31]++; return 1; } else { return 0; }
}
fn spinUnless(isDone: bool) { loop { if isDone { break; } io[32]++; } }

@compute @workgroup_size(1)
fn main() {
  io[20] = firstAbove(io[7]) * 100;
  io[21] = signOf(io[0]) * 10 + signOf(-io[1]);
  if io[0] < 0 { spinUnless(false); }
}
