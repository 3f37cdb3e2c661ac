// A pointer that a function does not use may point to what that function writes.
var<private> total: u32;

fn add(unused: ptr<private, u32>, amount: u32) { total += amount; }
fn first(a: ptr<function, u32>, b: ptr<function, u32>) { *a += 3; }
fn second(a: ptr<function, u32>, b: ptr<function, u32>) { first(b, a); *b *= 5; }
fn sum(a: ptr<function, vec2u>, b: ptr<function, vec2u>) -> u32 { return a.x + b.y; }

fn probe(i: u32) -> vec4u {
  add(&total, i);
  var one = i;
  var other = i;
  first(&one, &one);
  second(&other, &other);
  var pair = vec2(one, other);
  return vec4(total, one, other, sum(&pair, &pair));
}
