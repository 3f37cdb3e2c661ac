// Dawn refuses a name in `continuing` that the body declares after a `continue`, even for a new declaration.
@group(0) @binding(0) var<storage, read_write> io: array<i32, 16>;

@compute @workgroup_size(1)
fn main() {
  loop {
    if io[0] == 2 { io[5]++; continue; }
    let skippedValue = io[1] * io[0];
    io[1] = skippedValue + skippedValue / 3;
    continuing {
      let stepValue = io[2] * io[0];
      io[2] = stepValue - stepValue / 5;
      io[0]++;
      break if io[0] > 4;
    }
  }
}
