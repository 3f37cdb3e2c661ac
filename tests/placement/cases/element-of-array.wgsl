const viewProj = mat4x4f(1.9, 0.1, 0.1, 0.15, -0.1, 1.8, 0.2, 0.25, 0.2, -0.1, -0.95, -1, 0, 0, 1.6, 2.4);
const paints_0 = vec4f(0.1, 0.5, 0.9, 1);
const paints_1 = vec4f(0.8, 0.2, 0.3, 0.5);

struct Varyings {
  @builtin(position) clip: vec4f,
  @location(0) uv: vec2f,
}

@vertex fn vs(@location(0) position: vec3f, @location(2) uv: vec2f) -> Varyings {
  return Varyings(viewProj * vec4f(position, 1), uv);
}

@fragment fn fs(v: Varyings) -> @location(0) vec4f {
  return select(paints_0, paints_1, v.uv.x > 0.47) * v.uv.y + paints_0;
}
