// Names that the host uses hide built-ins, so no rewrite may bring those in.
// options: { "entryPoint": "select", "constants": { "saturate": 5, "max": 6, "any": 7, "vec3f": 8, "read": 9 }, "buffers": [[0, 1]] }
@group(0) @binding(0) var<storage, read_write> io: array<i32, 16>;
@group(0) @binding(1) var<storage> source: vec3<f32>;
override saturate = 1;
override max = 1;
override any = 1;
override vec3f = 1;
override read = 1;

@compute @workgroup_size(1)
fn select() {
  var chosen = 3;
  if io[1] > 1 { chosen = 7; }
  var largest = io[7];
  let other = io[8];
  if other > largest { largest = other; }
  io[0] = chosen + largest + i32(clamp(source.y + 2, 0, 1)) + saturate + max + any + vec3f + read;
  if all(vec2(io[2], io[3]) < vec2(io[4], io[1])) { return; }
  io[1] = 100;
}
