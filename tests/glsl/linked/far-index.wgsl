// A constant index that GLSL would take for a negative one.
@group(0) @binding(0) var<storage, read_write> words: array<u32>;

@compute @workgroup_size(1)
fn main() {
  let none = 0u;
  words[2147483648u] = words[none - 1];
}
