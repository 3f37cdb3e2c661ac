const viewProj = mat4x4f(1.9, 0.1, 0.1, 0.15, -0.1, 1.8, 0.2, 0.25, 0.2, -0.1, -0.95, -1, 0, 0, 1.6, 2.4);
const spread = 40.0;

struct Varyings { @builtin(position) clip: vec4f, @location(0) uv: vec2f }

@vertex fn vs(@location(0) position: vec3f, @location(2) uv: vec2f) -> Varyings {
  return Varyings(viewProj * vec4f(position, 1), uv);
}

@fragment fn fs(v: Varyings) -> @location(0) vec4f {
  var sum = 0.0;
  for (var i = 0.0; i < 20; i += 1) {
    sum += exp(-i * i / spread) * cos(v.uv.x * i);
  }
  let band = u32(v.uv.y * 3.9);
  let early = spread / f32(1u << band);
  return vec4f(sum, early, select(spread / f32(8u >> band), -spread, band == 1), select(spread, v.uv.x, band == 1));
}
