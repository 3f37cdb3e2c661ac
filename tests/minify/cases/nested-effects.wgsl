// A call that waits for its use takes its argument's effects along, past reads that only those change.
@group(0) @binding(0) var<storage, read_write> io: array<i32, 16>;
var<private> innerCount = 1;
var<private> outerCount = 2;

fn countInner() -> i32 { innerCount += io[8] * io[9] + io[10]; return innerCount % 7 + innerCount / 5; }
fn countOuter(addend: i32) -> i32 {
  for (var passIndex = 0; passIndex < addend; passIndex++) { outerCount += addend * passIndex + outerCount / 3; }
  return outerCount % 9 + outerCount / 4;
}

@compute @workgroup_size(1)
fn main() {
  let firstResult = countOuter(countInner());
  io[0] = innerCount * 1000 - firstResult;
  let secondResult = countOuter(countInner() + 1);
  io[1] = innerCount * 1000 - secondResult;
}
