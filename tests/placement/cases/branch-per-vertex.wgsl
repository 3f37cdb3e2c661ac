const viewProj = mat4x4f(1.9, 0.1, 0.1, 0.15, -0.1, 1.8, 0.2, 0.25, 0.2, -0.1, -0.95, -1, 0, 0, 1.6, 2.4);
const model = mat4x4f(0.86, 0.25, -0.1, 0, -0.22, 0.8, 0.15, 0, 0.12, -0.1, 0.9, 0, 0.05, -0.04, 0.1, 1);
const swollen = true;

struct Varyings {
  @builtin(position) clip: vec4f,
  @location(0) position: vec3f,
  @location(1) lift: f32,
  @location(2) @interpolate(flat, first) material: u32,
}

@vertex fn vs(@location(0) position: vec3f, @location(5) material: u32) -> Varyings {
  let lift = position.x * position.y * 0.1;
  let point = position * 1.1 + vec3f(0, 0, select(0, lift, material == 1));
  return Varyings(viewProj * vec4f(point, 1), position, lift, material);
}

@fragment fn fs(v: Varyings) -> @location(0) vec4f {
  let turned = model * vec4f(v.position, 1);
  return vec4f(select(v.position, abs(turned.xyz) + v.lift, v.material == 1), length(v.position));
}
