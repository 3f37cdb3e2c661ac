fn probe(i: u32) -> vec4u {
  let x = i * 0x9e3779b9u;
  let f = vec4f(f32(i) * 0.0371 - 1.21, 0.303, -0.9 + f32(i) * 0.0113, 2);
  let n = unpack4xI8(x) * 3;
  let floats = pack4x8snorm(f) + pack4x8unorm(f) * 3 + pack2x16float(vec2f(f32(i), -0.25)) * 5;
  let integers = pack4xI8(n) + pack4xI8Clamp(n) * 3 + pack4xU8(unpack4xU8(x).wzyx + 9) * 5 + pack4xU8Clamp(unpack4xU8(x) * 2) * 7;
  let unpacked = vec4i(round(unpack4x8snorm(x) * 127 + unpack4x8unorm(~x) * 255000));
  return vec4u(floats, integers, u32(dot(unpacked, vec4(1, 3, 5, 7))), u32(dot4I8Packed(x, ~x << 3)) ^ dot4U8Packed(x, x >> 5));
}
