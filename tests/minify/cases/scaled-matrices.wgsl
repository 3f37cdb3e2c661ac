// Matrices of small numbers are written as multiples, and every element keeps its bits.
// options: { "stays": ["e-9*"] }
@group(0) @binding(0) var<storage, read_write> io: array<i32, 64>;

fn storeBits(firstSlot: i32, weights: mat4x4f) {
  for (var slotIndex = 0; slotIndex < 16; slotIndex++) {
    io[firstSlot + slotIndex] = bitcast<i32>(weights[slotIndex / 4][slotIndex % 4]);
  }
}

@compute @workgroup_size(1)
fn main() {
  let unitVector = vec4f(0, f32(io[0]), 0, 0);
  storeBits(0, mat4x4f(
    0.031415927, -0.027182818, 0.014142136, -0.017320508, 0.022360679, -0.024494897, 0.026457513, 0.16180339,
    -0.057721566, 0.069314718, -0.023025851, 0.043429448, -0.0078539816, 0.12020569, 0.091596559, -0.046692016));
  storeBits(16, mat4x4f(
    -0.031415927, -0.027182818, -0.014142136, -0.017320508, -0.022360679, -0.024494897, -0.026457513, -0.16180339,
    -0.057721566, -0.069314718, -0.023025851, 0.043429448, -0.0078539816, -0.12020569, -0.091596559, -0.046692016));
  storeBits(32, mat4x4f(
    -0.031415927, 0, -0.014142136, -0.017320508, -0.022360679, -0.024494897, -0.026457513, -0.16180339,
    -0.057721566, -0.069314718, -0.023025851, 1e-30, -0.0078539816, -0.12020569, -0.091596559, -0.046692016));
  const table = mat4x4f(
    0.011415927, -0.037182818, 0.024142136, -0.027320508, 0.032360679, -0.034494897, 0.036457513, 0.06180339,
    -0.047721566, 0.059314718, -0.013025851, 0.033429448, -0.0178539816, 0.02020569, 0.081596559, -0.036692016);
  let product = bitcast<vec4i>(table * unitVector) ^ bitcast<vec4i>(unitVector * transpose(table) * 2);
  io[48] = product.x + product.y / 3;
  io[49] = product.z + product.w / 3;
}
