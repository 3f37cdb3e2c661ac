// shadowed.ts, split by hand. The literals stand for the host values, and the constants made of them for the CPU's work.
const viewProj = mat4x4f(1.9, 0.1, 0.1, 0.15, -0.1, 1.8, 0.2, 0.25, 0.2, -0.1, -0.95, -1, 0, 0, 1.6, 2.4);
const model = mat4x4f(0.86, 0.25, -0.1, 0, -0.22, 0.8, 0.15, 0, 0.12, -0.1, 0.9, 0, 0.05, -0.04, 0.1, 1);
const sun_viewProj = mat4x4f(0.6, 0.1, 0.1, 0, -0.1, 0.55, -0.12, 0, 0.1, 0.2, -0.3, 0, 0.05, -0.05, 0.5, 1);
const sun_direction = vec3f(-0.3, -0.5, -0.9);
const sun_color = vec3f(1.1, 0.9, 0.8);
const albedo = vec3f(0.9, 0.6, 0.5);

const mvp = viewProj * model;
const toSunSpace = sun_viewProj * model;
const toSun = normalize(-sun_direction);
const ambient = albedo * 0.2;
const direct = albedo * sun_color;

@group(0) @binding(0) var shadowMap: texture_depth_2d;
@group(0) @binding(1) var nearer: sampler_comparison;

struct Varyings { @builtin(position) clip: vec4f, @location(0) inMap: vec3f, @location(1) normal: vec3f }

@vertex fn vs(@location(0) position: vec3f, @location(1) normal: vec3f) -> Varyings {
  let inMap = (toSunSpace * vec4f(position, 1)).xyz * vec3f(0.5, -0.5, 1) + vec3f(0.5, 0.5, -0.005);
  return Varyings(mvp * vec4f(position, 1), inMap, (model * vec4f(normal, 0)).xyz);
}

@fragment fn fs(v: Varyings) -> @location(0) vec4f {
  let sunlit = textureSampleCompare(shadowMap, nearer, v.inMap.xy, v.inMap.z);
  return vec4f(ambient + direct * (max(dot(normalize(v.normal), toSun), 0) * sunlit), 1);
}
