const viewProj = mat4x4f(1.9, 0.1, 0.1, 0.15, -0.1, 1.8, 0.2, 0.25, 0.2, -0.1, -0.95, -1, 0, 0, 1.6, 2.4);
const heights_0 = 0.3;
const heights_1 = 0.9;
const heights_2 = 1.7;
const styles_0_shown = false;
const styles_0_turn = mat2x2f(0.6, 0.1, -0.1, 0.5);
const styles_0_tint = vec3f(0.1, 0.2, 0.3);
const styles_1_shown = true;
const styles_1_turn = mat2x2f(-0.2, 0.9, 0.7, 0.4);
const styles_1_tint = vec3f(0.4, 0.5, 0.6);

struct Varyings { @builtin(position) clip: vec4f, @location(0) position: vec3f, @location(1) uv: vec2f }

@vertex fn vs(@location(0) position: vec3f, @location(2) uv: vec2f) -> Varyings {
  return Varyings(viewProj * vec4f(position, 1), position, uv);
}

@fragment fn fs(v: Varyings) -> @location(0) vec4f {
  let height = array(heights_0, heights_1, heights_2)[u32(v.uv.x * 2.9)];
  if v.uv.y > 0.47 { return vec4f(styles_1_turn * v.uv * height, styles_1_tint.z, 1); }
  return vec4f(styles_0_turn * v.uv * height, 0, 1);
}
