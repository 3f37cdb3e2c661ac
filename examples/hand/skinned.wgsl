// skinned.ts, split by hand. The literals stand for the host values, and the constants made of them for the CPU's work.
const viewProj = mat4x4f(1.9, 0.1, 0.1, 0.15, -0.1, 1.8, 0.2, 0.25, 0.2, -0.1, -0.95, -1, 0, 0, 1.6, 2.4);
const bones_0 = mat4x4f(0.86, 0.25, -0.1, 0, -0.22, 0.8, 0.15, 0, 0.12, -0.1, 0.9, 0, 0.05, -0.04, 0.1, 1);
const bones_1 = mat4x4f(0.9, -0.2, 0.1, 0, 0.2, 0.9, -0.1, 0, -0.1, 0.1, 0.95, 0, -0.1, 0.1, 0, 1);
const bones_2 = mat4x4f(1.1, 0, 0.2, 0, 0, 0.8, 0, 0, -0.2, 0, 1, 0, 0.1, 0.05, -0.2, 1);
const bones_3 = mat4x4f(0.8, 0.1, 0, 0, -0.1, 1, 0.3, 0, 0, -0.3, 0.9, 0, 0, -0.15, 0.1, 1);
const sky_above = vec3f(0.7, 0.8, 1.1);
const sky_below = vec3f(0.3, 0.2, 0.1);
const albedo = vec3f(0.9, 0.6, 0.5);

const bones = array(bones_0, bones_1, bones_2, bones_3);
const above = sky_above * albedo;
const below = sky_below * albedo;

struct Varyings { @builtin(position) clip: vec4f, @location(0) normal: vec3f }

@vertex fn vs(
  @location(0) position: vec3f, @location(1) normal: vec3f, @location(9) joints: vec4u, @location(10) weights: vec4f,
) -> Varyings {
  let skin = bones[joints.x] * weights.x + bones[joints.y] * weights.y + bones[joints.z] * weights.z
    + bones[joints.w] * weights.w;
  return Varyings(viewProj * (skin * vec4f(position, 1)), (skin * vec4f(normal, 0)).xyz);
}

@fragment fn fs(v: Varyings) -> @location(0) vec4f {
  return vec4f(mix(below, above, normalize(v.normal).y * 0.5 + 0.5), 1);
}
