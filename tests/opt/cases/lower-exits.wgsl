// steps: inline demote lower wgsl
// Early returns become nesting where they can, a switch where they cannot, and flags across two loops.
@group(0) @binding(0) var<storage, read_write> io: array<i32, 16>;

fn nested(x: i32) {
  if x == 0 { return; }
  io[0] = x;
  if x == 1 { return; }
  io[1] = x;
}

fn tangled(x: i32) {
  if x > 0 {
    if x > 9 { return; }
    io[2] = x;
  }
  io[3] = x;
}

fn find(x: i32) -> i32 {
  for (var row = 0; row < 4; row++) {
    for (var column = 0; column < 4; column++) {
      if io[row * 4 + column] == x { return row; }
    }
  }
  return -1;
}

@compute @workgroup_size(1) fn main() {
  nested(io[4]);
  tangled(io[5]);
  io[6] = find(io[7]);
}
