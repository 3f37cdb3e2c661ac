// steps: inline ir
// An early return needs a scope, and an access takes the address space of the pointer that it is given.
var<private> cells: array<i32, 2>;

fn clamped(x: i32) -> i32 {
  if x < 0 { return 0; }
  return x;
}

fn set_first(list: ptr<private, array<i32, 2>>, value: i32) {
  list[0] = clamped(value);
}

@compute @workgroup_size(1) fn main() {
  set_first(&cells, cells[1] - 1);
}
