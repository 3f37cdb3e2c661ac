const viewProj = mat4x4f(1.9, 0.1, 0.1, 0.15, -0.1, 1.8, 0.2, 0.25, 0.2, -0.1, -0.95, -1, 0, 0, 1.6, 2.4);

struct Varyings {
  @builtin(position) clip: vec4f,
  @location(0) uv: vec2f,
}

@vertex fn vs(@location(0) position: vec3f, @location(2) uv: vec2f) -> Varyings {
  return Varyings(viewProj * vec4f(position, 1), uv);
}

@fragment fn fs(v: Varyings) -> @location(0) vec4f {
  let weight = exp(-0.0625) / (1 + exp(-0.25) + exp(-1.0));
  return vec4f(sin(mix(vec3f(0.2, 0.7, 0.4), vec3f(weight), v.uv.y)), 1);
}
