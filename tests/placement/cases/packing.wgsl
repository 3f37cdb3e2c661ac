const viewProj = mat4x4f(1.9, 0.1, 0.1, 0.15, -0.1, 1.8, 0.2, 0.25, 0.2, -0.1, -0.95, -1, 0, 0, 1.6, 2.4);

struct Varyings {
  @builtin(position) clip: vec4f,
  @location(0) position: vec3f,
  @location(1) normal: vec3f,
  @location(2) color: vec4f,
  @location(3) unit: vec3f,
  @location(4) @interpolate(flat, first) first: vec3f,
}

@vertex fn vs(
  @location(0) position: vec3f, @location(1) normal: vec3f, @location(3) color: vec4f, @location(5) material: u32,
) -> Varyings {
  let first = vec3f(f32(material) - 1, position.x, color.w);
  return Varyings(viewProj * vec4f(position, 1), position, normal, color, normalize(position), first);
}

@fragment fn fs(v: Varyings) -> @location(0) vec4f {
  let color = v.unit * v.position + v.normal * v.color.xyz * v.first.z;
  return vec4f(color, select(v.normal.y, v.first.x * v.normal.x, v.first.y < 0));
}
