// steps: promote-all dead ir
// `waste` feeds only itself, `scratch` is never read and the second loop has no effect. The writing call stays.
var<private> calls: i32;

fn counted() -> i32 {
  calls++;
  return calls;
}

fn pure(x: i32) -> i32 {
  return x * calls;
}

fn sum(n: i32) -> i32 {
  var total = 0;
  var waste = 1;
  var scratch: array<i32, 4>;
  for (var i = 0; i < n; i++) {
    total += i;
    waste *= total;
    scratch[i] = pure(i) + counted();
  }
  while waste > 1 {
    waste /= 2;
  }
  return total;
}
