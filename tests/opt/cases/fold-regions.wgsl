// steps: promote-all fold dead ir
// Constant conditions, a loop that runs once, what cannot be reached, and a condition that is copied.
fn chosen(x: i32) -> i32 {
  let mode = 2;
  var y = x;
  switch mode {
    case 1 { y = 0; }
    case 2, 3 { y += 7; }
    default { return -1; }
  }
  for (var i = 0; ; i++) {
    y *= i + 2;
    if mode == 2 { break; }
  }
  if mode > 0 { return y; }
  return x;
}

fn copied(c: bool) -> bool {
  var opposite = true;
  if c { opposite = false; }
  return opposite;
}
