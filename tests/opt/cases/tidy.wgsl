// steps: pipeline wgsl
// Without --minify, what the author wrote stays, but for dead code and variables that never change.
struct Particle { position: vec3f, speed: vec3f }
struct World { time: f32, particles: array<Particle, 1000> }
@group(0) @binding(0) var<storage, read_write> world: World;

@compute @workgroup_size(1) fn main(@builtin(global_invocation_id) id: vec3u) {
  var step = world.time * 0.5;
  var total = 1.0;
  total += step;
  var weights = array(0.25, 0.5, 0.25);
  var is_saved = false;
  let unused = sin(step);
  let corner = vec2f(step, total);
  let all = world.particles;
  let particle = world.particles[id.y];
  if is_saved {
    total = 0;
  }
  world.particles[id.x].speed = all[id.z].speed * corner.x * weights[id.x] + particle.position + particle.speed;
}
