// steps: promote-all dead demote lower wgsl
// Parameters that trade places, and a value that is read after its variable has moved on.
fn fibonacci(n: i32) -> i32 {
  var a = 0;
  var b = 1;
  for (var i = 0; i < n; i++) {
    let next = a + b;
    a = b;
    b = next;
  }
  return a;
}

fn swap(n: i32) -> i32 {
  var a = n;
  var b = 2;
  while a < 100 {
    let old = a;
    a = b;
    b = old;
    a *= 3;
  }
  return a - b;
}

fn last_before(n: i32) -> i32 {
  var x = 1;
  var previous = 0;
  loop {
    previous = x;
    x *= 2;
    continuing {
      break if x > n;
    }
  }
  return previous;
}
