// steps: inline promote-all fold number dead demote lower wgsl
// After a trip through SSA the author's variables, names and loops are back.
struct Hit { distance: f32, steps: i32 }
@group(0) @binding(0) var<storage, read_write> out: array<vec4f>;
@group(0) @binding(1) var<uniform> lights: array<vec4f, 4>;

fn march(origin: vec3f, direction: vec3f) -> Hit {
  var hit = Hit(0, 0);
  for (var i = 0; i < 64; i++) {
    let gap = length(origin + direction * hit.distance) - 1;
    if gap < 0.001 {
      return hit;
    }
    hit.distance += gap;
    hit.steps++;
  }
  return Hit(-1, 64);
}

fn falloff(x: f32) -> f32 {
  if x < 0 {
    return 0;
  }
  return 1 / (1 + x * x);
}

@compute @workgroup_size(1) fn main(@builtin(global_invocation_id) id: vec3u) {
  var color = vec4f(0, 0, 0, 1);
  var is_lit = false;
  for (var i = 0; i < 4; i++) {
    if lights[i].w == 0 {
      continue;
    }
    if lights[i].w < 0 {
      is_lit = true;
      break;
    }
    color += lights[i] * falloff(lights[i].x);
    color.x *= 0.5;
  }
  var scale = 1.0;
  if id.x > 3 {
    scale = sin(f32(id.y));
    out[1] = vec4f(scale);
  }
  if is_lit {
    color.w = march(color.xyz, vec3f(id)).distance;
  } else {
    color *= scale;
  }
  out[0] = color;
}
