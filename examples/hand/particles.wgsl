// particles.ts, split by hand. The literals stand for the host values, and the constants made of them for the CPU's work.
const camera_view = mat4x4f(0.96, 0, -0.28, 0, 0.0784, 0.96, 0.2688, 0, 0.2688, -0.28, 0.9216, 0, 0.1, 0.05, -2.6, 1);
const camera_projection = mat4x4f(1.9, 0, 0, 0, 0, 1.8, 0, 0, 0, 0, -1.01, -1, 0, 0, -0.101, 0);
const time = 0.5;
const lifetime = 2.5;
const size = 0.8;
const smoke = vec3f(0.3, 0.32, 0.35);

const cycles = time / lifetime;

struct Varyings {
  @builtin(position) clip: vec4f,
  @location(0) corner: vec2f,
  @location(1) @interpolate(flat, either) color: vec4f,
}

@vertex fn vs(
  @location(2) uv: vec2f, @location(7) paint: vec3f, @location(11) velocity: vec3f, @location(12) phase: f32,
) -> Varyings {
  let age = fract(cycles + phase);
  let centre = camera_view * vec4f((velocity + vec3f(0, -2, 0) * age) * age, 1);
  let corner = uv * 2 - 1;
  let color = mix(pow(paint, vec3f(2.2)), smoke, smoothstep(0.2, 1.0, age));
  return Varyings(camera_projection * (centre + vec4f(corner * size, 0, 0)), corner, vec4f(color, sqrt(1 - age)));
}

@fragment fn fs(v: Varyings) -> @location(0) vec4f {
  let alpha = max(1 - dot(v.corner, v.corner), 0) * v.color.w;
  return vec4f(v.color.xyz * alpha, alpha);
}
