// steps: promote-all dead demote lower wgsl
// A continuing block that must store before it breaks moves into the body, and `continue` leaves a switch instead.
@group(0) @binding(0) var<storage, read_write> io: array<i32, 16>;

fn last_before(n: i32) -> i32 {
  var i = 0;
  var previous = 0;
  loop {
    if io[i] > 0 {
      if io[i] > n { continue; }
      io[i]--;
    }
    io[0]++;
    continuing {
      previous = i;
      i += io[1];
      break if i > n;
    }
  }
  return previous;
}
