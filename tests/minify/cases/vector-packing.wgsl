// Components are packed into vectors only where each goes through the same operation.
// options: { "stays": ["any(", "all("] }
@group(0) @binding(0) var<storage, read_write> io: array<i32, 64>;

@compute @workgroup_size(1)
fn main() {
  let leftSide = vec3(io[0], io[5], io[2]) * io[1];
  let rightSide = vec3(io[3], io[4], io[9]) * io[1];
  let scale = io[6];
  let mixedOps = vec4(leftSide.x * scale, leftSide.y * scale, leftSide.z + scale, 1);
  let swapped = vec2(scale - leftSide.y, scale - leftSide.x);
  let shifted = vec2(rightSide.x << u32(scale), rightSide.y << u32(scale));
  let converted = vec3(f32(rightSide.z) / 4, f32(rightSide.x) / 4, f32(u32(-rightSide.y)) / 4);
  let chosen = vec2(select(leftSide.x, rightSide.x, scale > 3), select(leftSide.y, rightSide.y, scale > 3));
  io[20] = dot(mixedOps, vec4(1, 10, 100, io[30])) + dot(swapped * shifted, chosen);
  io[21] = i32(dot(converted, vec3(1, f32(io[31]), 1e-6)));
  io[22] = i32(leftSide.x >= rightSide.x || leftSide.y >= rightSide.y || leftSide.z >= rightSide.z);
  io[23] = i32(leftSide.x < rightSide.x && leftSide.z < rightSide.z);
  io[24] = i32(leftSide.x > rightSide.x || leftSide.y < rightSide.y);
  io[25] = i32((leftSide.x > rightSide.x || leftSide.y > rightSide.y) && leftSide.z > rightSide.z);
}
