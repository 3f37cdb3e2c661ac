@group(0) @binding(0) var<storage, read_write> points: array<vec2f>;

@compute @workgroup_size(1)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let held = points[id.x];
  points[id.x] = points[id.y];
  points[id.y] = held;
  var lowest = points[0];
  for (var i = 1; i < 8; i++) {
    if points[i].y < lowest.y {
      lowest = points[i];
    }
  }
  points[8] = lowest * 2.0;
}
