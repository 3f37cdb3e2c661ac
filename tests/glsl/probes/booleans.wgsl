// `select`, `&` and `|` evaluate all their operands.
var<private> calls: u32;
fn counted(n: u32) -> u32 { calls = calls * 3 + n; return n; }

fn probe(i: u32) -> vec4u {
  let v = vec3u(i % 2, i % 3, i % 5);
  let a = (v == vec3u(1)) | (!(v < vec3u(2)) & (v != vec3u(4)));
  let b = (v >= vec3u(1, 2, 3)) != (v <= vec3u(0, 1, 1));
  let picked = select(vec3i(1, 2, 3), vec3i(10, 20, 30), a) + vec3i(select(vec3f(100), vec3f(v), b)) + vec3i(select(a, b, v > vec3u(1)));
  let eager = select(counted(1), 7, i > 20) + u32((i > 9) & (counted(2) > 1)) + u32((i > 30) | (counted(i) > 4));
  let lazy = u32((i > 40 && counted(5) > 2) || (i < 7 && !(counted(6) > i))) + u32(all(a) || (any(b) && all(i > 3))) * 2;
  return vec4u(u32(dot(picked, vec3(1, 1000, 1000000))), eager + abs(i), lazy + select(select(1u, 2u, a.x), 4, select(a.y, a.z, b.x)) * 4, calls);
}
