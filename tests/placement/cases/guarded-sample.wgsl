const viewProj = mat4x4f(1.9, 0.1, 0.1, 0.15, -0.1, 1.8, 0.2, 0.25, 0.2, -0.1, -0.95, -1, 0, 0, 1.6, 2.4);

@group(0) @binding(0) var image: texture_2d<f32>;
@group(0) @binding(1) var linear: sampler;
@group(0) @binding(2) var<uniform> settings: vec4f;

struct Varyings { @builtin(position) clip: vec4f, @location(0) position: vec3f, @location(1) uv: vec2f }

@vertex fn vs(@location(0) position: vec3f, @location(2) uv: vec2f) -> Varyings {
  return Varyings(viewProj * vec4f(position, 1), position, uv);
}

@fragment fn fs(v: Varyings) -> @location(0) vec4f {
  var color = vec4f(v.uv, 0, 1);
  if length(exp(settings)) > 1 { color *= textureSample(image, linear, v.uv); }
  return color * length(log(settings));
}
