@group(0) @binding(0) var<storage, read_write> points: array<vec2f>;

@compute @workgroup_size(1)
fn main(@builtin(global_invocation_id) id: vec3u) {
  var objectId: vec2u;
  objectId = vec2u(1, 0) + vec2u(0, id.x + 1);
  points[id.y] = vec2f(0.0);
  if all(objectId - (vec2u(1, 0) + vec2u(0, id.y + 1)) < vec2u(1)) {
    objectId.x = 2;
  }
  if objectId.x == 1 {
    let value = objectId.y - 1;
    if value < 2147483646 {
      if value % 1 == 0 {
        points[value].y = 5.0;
      }
    }
  }
}
