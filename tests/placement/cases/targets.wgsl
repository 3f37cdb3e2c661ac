const viewProj = mat4x4f(1.9, 0.1, 0.1, 0.15, -0.1, 1.8, 0.2, 0.25, 0.2, -0.1, -0.95, -1, 0, 0, 1.6, 2.4);
const model = mat4x4f(0.86, 0.25, -0.1, 0, -0.22, 0.8, 0.15, 0, 0.12, -0.1, 0.9, 0, 0.05, -0.04, 0.1, 1);

struct Varyings { @builtin(position) clip: vec4f, @location(0) position: vec3f, @location(1) uv: vec2f }

@vertex fn vs(@location(0) position: vec3f, @location(2) uv: vec2f) -> Varyings {
  return Varyings(viewProj * vec4f(position, 1), position, uv);
}

struct Targets { @location(0) albedo: vec4f, @location(1) world: vec4f, @builtin(frag_depth) depth: f32 }

@fragment fn fs(v: Varyings) -> Targets {
  return Targets(vec4f(v.uv * v.uv, 0, 1), model * vec4f(v.position, 1), 0.2 + 0.5 * length(v.uv - 0.5));
}
