// bumpy.ts, split by hand. The literals stand for the host values, and the constants made of them for the CPU's work.
const camera_viewProj = mat4x4f(1.9, 0.1, 0.1, 0.15, -0.1, 1.8, 0.2, 0.25, 0.2, -0.1, -0.95, -1, 0, 0, 1.6, 2.4);
const camera_position = vec3f(0.2, 0.3, 2.4);
const model = mat4x4f(0.86, 0.25, -0.1, 0, -0.22, 0.8, 0.15, 0, 0.12, -0.1, 0.9, 0, 0.05, -0.04, 0.1, 1);
const lamp_position = vec3f(1.5, 0.5, 2);
const lamp_color = vec3f(0.9, 0.8, 0.7);
const lamp_power = 1.3;
const tiling_scale = vec2f(0.8, 0.7);
const tiling_offset = vec2f(0.1, 0.15);

const light = lamp_color * lamp_power;

@group(0) @binding(0) var image: texture_2d<f32>;
@group(0) @binding(1) var bumps: texture_2d<f32>;
@group(0) @binding(2) var linear: sampler;

// The texture coordinates ride in the fourth components.
struct Varyings { @builtin(position) clip: vec4f, @location(0) toLamp: vec4f, @location(1) toEye: vec4f }

@vertex fn vs(
  @location(0) position: vec3f, @location(1) normal: vec3f, @location(2) uv: vec2f, @location(8) tangent: vec4f,
) -> Varyings {
  let world = model * vec4f(position, 1);
  let n = (model * vec4f(normal, 0)).xyz;
  let t = (model * vec4f(tangent.xyz, 0)).xyz;
  let frame = mat3x3f(t, cross(n, t) * tangent.w, n);
  let tiled = uv * tiling_scale + tiling_offset;
  return Varyings(
    camera_viewProj * world,
    vec4f((lamp_position - world.xyz) * frame, tiled.x),
    vec4f((camera_position - world.xyz) * frame, tiled.y),
  );
}

@fragment fn fs(v: Varyings) -> @location(0) vec4f {
  let uv = vec2f(v.toLamp.w, v.toEye.w);
  let toLamp = normalize(v.toLamp.xyz);
  let bump = normalize(textureSample(bumps, linear, uv).xyz - 0.5);
  let highlight = pow(max(dot(bump, normalize(toLamp + normalize(v.toEye.xyz))), 0.0001), 32);
  return vec4f((textureSample(image, linear, uv).xyz * max(dot(bump, toLamp), 0.1) + highlight) * light, 1);
}
