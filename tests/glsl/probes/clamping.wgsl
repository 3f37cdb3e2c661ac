// Bounds that cross, which GLSL leaves undefined.
fn probe(i: u32) -> vec4u {
  let s = i32(i) - 30;
  let pair = clamp(vec2i(s, -s), vec2i(s % 7, 9), vec2i(s % 5, s));
  return vec4u(clamp(i, i % 13, i % 11), u32(clamp(s, -4, 4)), vec2u(pair));
}
