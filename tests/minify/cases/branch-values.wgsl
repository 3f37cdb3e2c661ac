// Branches that choose a value: a negative or large selector takes the default, and a gap makes no table.
// options: { "stays": ["array(", "min("] }
@group(0) @binding(0) var<storage, read_write> io: array<i32, 64>;

fn denseTable(selector: i32) -> i32 {
  switch selector { case 0 { return 11; } case 1, 2 { return 22; } case 3 { return 33; } default { return 44; } }
}
fn gappedTable(selector: u32) -> i32 {
  switch selector { case 0 { return 5; } case 1 { return 6; } case 3 { return 7; } default { return 8; } }
}
fn isAccepted(candidate: i32) -> bool {
  if candidate < 0 { return false; }
  if candidate == 2 { return true; }
  if !(candidate > 1 && candidate != 4) { return false; }
  return candidate % 2 == 1;
}

@compute @workgroup_size(1)
fn main() {
  for (var selector = -2; selector < io[5]; selector++) {
    if selector == 1 { continue; }
    var limited = selector * 3;
    if limited > io[3] { limited = io[3]; }
    io[selector + 12] = denseTable(selector) * 100 + gappedTable(u32(selector)) + limited * 10000;
    io[selector + 22] = i32(isAccepted(selector)) + 2 * i32(!isAccepted(selector + 1));
  }
}
