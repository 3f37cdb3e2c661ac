const viewProj = mat4x4f(1.9, 0.1, 0.1, 0.15, -0.1, 1.8, 0.2, 0.25, 0.2, -0.1, -0.95, -1, 0, 0, 1.6, 2.4);
const model = mat4x4f(0.86, 0.25, -0.1, 0, -0.22, 0.8, 0.15, 0, 0.12, -0.1, 0.9, 0, 0.05, -0.04, 0.1, 1);

struct Varyings { @builtin(position) clip: vec4f, @location(0) position: vec3f, @location(1) uv: vec2f }

@vertex fn vs(@location(0) position: vec3f, @location(2) uv: vec2f) -> Varyings {
  return Varyings(viewProj * vec4f(position, 1), position, uv);
}

fn ripple(x: f32) -> f32 {
  return fract(x * determinant(model)) * (1 - fract(x * determinant(model)));
}

@fragment fn fs(v: Varyings) -> @location(0) vec4f {
  return vec4f(ripple(length(v.uv) * 4), ripple(v.uv.x * v.uv.y), 0, 1);
}
