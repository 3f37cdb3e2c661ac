const viewProj = mat4x4f(1.9, 0.1, 0.1, 0.15, -0.1, 1.8, 0.2, 0.25, 0.2, -0.1, -0.95, -1, 0, 0, 1.6, 2.4);
const tints_0 = vec2f(0.9, 0.2);
const tints_1 = vec2f(0.3, 0.7);
const slot = 1;

struct Varyings { @builtin(position) clip: vec4f, @location(0) uv: vec2f }

@vertex fn vs(@location(0) position: vec3f, @location(2) uv: vec2f) -> Varyings {
  return Varyings(viewProj * vec4f(position, 1), uv);
}

// The second instance covers the first.
@fragment fn fs(v: Varyings) -> @location(0) vec4f {
  return vec4f(sqrt(tints_1 * v.uv + 0.1), select(1.0, 3.0, v.clip.x > 30), 1);
}
