fn mixed(v: vec4u) -> u32 { return dot(v, vec4u(1, 67, 4489, 300763)); }

fn probe(i: u32) -> vec4u {
  let x = select(((i * 0x9e3779b9u) >> (i & 15)) << (i >> 2), 0u - (i & 1), i < 2);
  let s = i32(x);
  let pair = vec2i(s, ~s);
  let counts = vec4u(countOneBits(x), countLeadingZeros(x), countTrailingZeros(x), u32(dot(countLeadingZeros(pair), vec2(1, 33))));
  let firsts = vec4u(firstLeadingBit(x), firstTrailingBit(x), vec2u(firstLeadingBit(pair) + firstTrailingBit(pair) * 40));
  let fields = vec4u(extractBits(x, i % 37, i % 11 * 4), u32(extractBits(pair, i % 33, i % 9 * 4).y),
                     insertBits(x, i * 91, i % 35, i % 12 * 3), u32(insertBits(pair, vec2(-3), i % 5, 32).x));
  let shifts = vec4u(x << i, x >> (i + 7), u32((pair >> vec2(i, 3)).x), reverseBits(x) ^ u32(reverseBits(pair).y));
  return vec4u(mixed(counts), mixed(firsts), mixed(fields), mixed(shifts));
}
