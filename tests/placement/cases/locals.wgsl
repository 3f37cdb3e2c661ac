const viewProj = mat4x4f(1.9, 0.1, 0.1, 0.15, -0.1, 1.8, 0.2, 0.25, 0.2, -0.1, -0.95, -1, 0, 0, 1.6, 2.4);
const time = 1.3;
const lamps_0_power = 0.25;

struct Varyings {
  @builtin(position) clip: vec4f,
  @location(0) uv: vec2f,
  @location(1) red: f32,
}

@vertex fn vs(@location(0) position: vec3f, @location(2) uv: vec2f, @location(3) color: vec4f) -> Varyings {
  return Varyings(viewProj * vec4f(position, 1), uv, color.x);
}

@fragment fn fs(v: Varyings) -> @location(0) vec4f {
  let turn = mat2x2f(cos(time), sin(time), -sin(time), cos(time));
  return vec4f(turn * sin(v.uv), select(vec2f(time * lamps_0_power, 1), vec2f(0, 2), v.red > 0.5));
}
