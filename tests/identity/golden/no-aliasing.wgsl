struct Particle {
  position: vec3f,
  velocity: vec3f,
  age: f32,
}

@group(0) @binding(0) var<uniform> gravity: vec3f;
@group(0) @binding(1) var<storage, read_write> particles: array<Particle>;

fn bounce(velocity: vec3f, normal: vec3f) -> vec3f {
  var turned = reflect(velocity, normal);
  turned.y *= 0.9;
  return turned;
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  var velocity = particles[id.x].velocity + gravity;
  if particles[id.x].position.y < 0.0 {
    velocity = bounce(velocity, vec3f(0.0, 1.0, 0.0));
  }
  particles[id.x].velocity = velocity;
  particles[id.x].position += velocity;
  particles[id.x].age += 1.0;
}
