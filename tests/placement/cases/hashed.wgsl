const viewProj = mat4x4f(1.9, 0.1, 0.1, 0.15, -0.1, 1.8, 0.2, 0.25, 0.2, -0.1, -0.95, -1, 0, 0, 1.6, 2.4);
const time = 1.7;

struct Varyings { @builtin(position) clip: vec4f, @location(0) position: vec3f, @location(1) uv: vec2f }

@vertex fn vs(@location(0) position: vec3f, @location(2) uv: vec2f) -> Varyings {
  return Varyings(viewProj * vec4f(position, 1), position, uv);
}

@fragment fn fs(v: Varyings) -> @location(0) vec4f {
  return vec4f(f32(bitcast<u32>(v.uv.x * time) & 7) / 8, abs(v.uv.y * time), 0, 1);
}
