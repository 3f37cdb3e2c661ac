// A repeated constant or type gets a name, which must not change the type of anything.
// options: { "keep": ["ManyVectors"], "stays": ["ManyVectors", "const ", "alias "] }
@group(0) @binding(0) var<storage, read_write> io: array<i32, 64>;

const lookupTable = array(3u, 4000000000u, 5u, 7u, 11u, 13u, 17u, 19u);
struct ManyVectors {
  m0: vec4u, m1: vec4u, m2: vec4u, m3: vec4u, m4: vec4u,
  m5: vec4u, m6: vec4u, m7: vec4u, m8: vec4u, m9: vec4u,
  m10: vec4u, m11: vec4u, m12: vec4u, m13: vec4u, m14: vec4u,
  m15: vec4u, m16: vec4u, m17: vec4u, m18: vec4u, m19: vec4u,
  m20: vec4u, m21: vec4u, m22: vec4u, m23: vec4u, m24: vec4u,
  m25: vec4u, m26: vec4u, m27: vec4u, m28: vec4u, m29: vec4u,
  m30: vec4u, m31: vec4u, m32: vec4u, m33: vec4u, m34: vec4u,
  m35: vec4u, m36: vec4u, m37: vec4u, m38: vec4u, m39: vec4u,
  m40: vec4u, m41: vec4u, m42: vec4u, m43: vec4u, m44: vec4u,
  m45: vec4u, m46: vec4u, m47: vec4u, m48: vec4u, m49: vec4u,
  m50: vec4u, m51: vec4u, m52: vec4u, m53: vec4u, m54: vec4u,
  m55: vec4u, m56: vec4u, m57: vec4u, m58: vec4u, m59: vec4u,
}

@compute @workgroup_size(1)
fn main() {
  io[0] = i32(lookupTable[io[0]] / 7);
  io[1] = i32(lookupTable[io[1]] - 6 > 9);
  io[2] = i32(lookupTable[io[2]] * lookupTable[io[3]]);
  var pair: array<vec4u, 2>; // naga tells an array of an alias from one of the type itself
  if io[5] > 0 { pair = array(vec4(u32(io[6])), vec4(1u, 2, 3, 4)); }
  io[9] = i32(pair[io[10] & 1].y + pair[io[11] & 1].z);
  io[3] = i32((vec4(u32(io[4]), 1, 2, 3) - 2)[io[8] & 3] / 3);
}
