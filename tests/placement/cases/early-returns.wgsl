const viewProj = mat4x4f(1.9, 0.1, 0.1, 0.15, -0.1, 1.8, 0.2, 0.25, 0.2, -0.1, -0.95, -1, 0, 0, 1.6, 2.4);
const radius = 0.4;

struct Varyings { @builtin(position) clip: vec4f, @location(0) position: vec3f, @location(1) uv: vec2f }

@vertex fn vs(@location(0) position: vec3f, @location(2) uv: vec2f) -> Varyings {
  return Varyings(viewProj * vec4f(position, 1), position, uv);
}

@fragment fn fs(v: Varyings) -> @location(0) vec4f {
  let away = distance(v.uv, vec2f(0.5));
  for (var i = 1.0; i < 40; i += 1) {
    if away * i < radius * 0.2 { continue; }
    if i > 2 { return vec4f(v.uv, i, 1); }
    break;
  }
  return select(vec4f(away), vec4f(v.position, 1), away > radius);
}
