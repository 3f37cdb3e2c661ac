@group(0) @binding(0) var<storage, read_write> points: array<vec2f>;

@compute @workgroup_size(1)
fn main(@builtin(global_invocation_id) id: vec3u) {
  var pointId: vec2u;
  pointId = vec2u(1, id.x + 1);
  points[id.y] = vec2f(0.0);
  if all(pointId == vec2u(1, id.y + 1)) {
    pointId.x = 2;
  }
  if pointId.x == 1 {
    points[pointId.y - 1].y = 5.0;
  }
}
