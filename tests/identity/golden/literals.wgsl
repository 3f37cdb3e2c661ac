struct Camera {
  eye: vec3f,
  forward: vec3f,
}

struct Record {
  origin: vec3f,
  direction: vec3f,
}

@group(0) @binding(0) var<uniform> camera: Camera;
@group(0) @binding(1) var<storage, read_write> points: array<vec3f>;

fn along(ray: Record, distance: i32) -> vec3f {
  return ray.origin + ray.direction * f32(distance);
}

@compute @workgroup_size(1)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let direction = normalize(camera.forward + vec3f(id));
  let ray = Record(camera.eye, direction);
  points[2] = along(ray, 2) + array<vec3f, 2>(points[0], points[1])[id.x];
}
