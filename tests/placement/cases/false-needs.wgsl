const viewProj = mat4x4f(1.9, 0.1, 0.1, 0.15, -0.1, 1.8, 0.2, 0.25, 0.2, -0.1, -0.95, -1, 0, 0, 1.6, 2.4);

struct Varyings {
  @builtin(position) clip: vec4f,
  @location(0) position: vec3f,
}

@vertex fn vs(@location(0) position: vec3f) -> Varyings {
  return Varyings(viewProj * vec4f(position + position.y * 0.1, 1), position);
}

@fragment fn fs(v: Varyings) -> @location(0) vec4f {
  let wave = sin(v.position.x * 3 + v.position.y);
  return select(vec4f(0, wave, 0, 1), vec4f(wave, 0, 0, 1), wave > 0.5);
}
