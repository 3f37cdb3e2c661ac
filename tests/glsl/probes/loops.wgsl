// A continuing block runs after each `continue`, even one in a switch, and sees the body's values.
fn walk(n: u32) -> u32 {
  var total = 0u;
  var k = 0u;
  loop {
    let stride = k % 3 + 1;
    switch (k + n) % 5 {
      case 0, 3: { let stride = total + 9; total += stride; continue; }
      case 1: { if total > 40 { break; } total += 2; }
      case 4, default: { if k > n { return total; } }
    }
    if k == 7 { continue; }
    total = total * 3 + k;
    continuing {
      k += stride;
      for (var j = 0u; j < stride; j++) { if j == 1 { continue; } total++; }
      break if k > 12;
    }
  }
  return total + 1000;
}

fn probe(i: u32) -> vec4u {
  var a = 0u;
  var b = 1u;
  while a < i { if a % 2 == 0 { a += 3; } else if a % 3 == 0 { a += 5; } else { a++; } b *= 3; }
  for (var k = 0u; k < 3; k++) { var fresh = vec2u(0, a); fresh.x += k; b += fresh.x; let k = b; a += k; }
  if i % 9 == 4 { discard; }
  return vec4u(walk(i), a, b, 1);
}
