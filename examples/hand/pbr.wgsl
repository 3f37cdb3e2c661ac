// pbr.ts, split by hand. The literals stand for the host values, and the constants made of them for the CPU's work.
const camera_viewProj = mat4x4f(1.9, 0.1, 0.1, 0.15, -0.1, 1.8, 0.2, 0.25, 0.2, -0.1, -0.95, -1, 0, 0, 1.6, 2.4);
const camera_position = vec3f(0.2, 0.3, 2.4);
const model = mat4x4f(0.86, 0.25, -0.1, 0, -0.22, 0.8, 0.15, 0, 0.12, -0.1, 0.9, 0, 0.05, -0.04, 0.1, 1);
const material_albedo = vec3f(0.8, 0.5, 0.2);
const material_metallic = 0.3;
const material_roughness = 0.6;
const lamps_0_position = vec3f(1.5, 1, 1.6);
const lamps_0_color = vec3f(0.9, 0.8, 0.6);
const lamps_0_power = 90.0;
const lamps_1_position = vec3f(-1.8, 0.4, 1.2);
const lamps_1_color = vec3f(0.2, 0.4, 0.9);
const lamps_1_power = 60.0;
const lamps_2_position = vec3f(0.2, -1.7, 1.4);
const lamps_2_color = vec3f(0.4, 0.9, 0.3);
const lamps_2_power = 40.0;
const lamps_3_position = vec3f(0.3, 2, 2.5);
const lamps_3_color = vec3f(0.9, 0.2, 0.5);
const lamps_3_power = 70.0;

const pi = radians(180);
const alpha2 = pow(material_roughness, 4);
const alpha2LessOne = alpha2 - 1;
const peak = alpha2 / pi;
const k = pow(material_roughness + 1, 2) / 8;
const oneLessK = 1 - k;
const headOn = mix(vec3f(0.04), material_albedo, material_metallic);
const diffuse = material_albedo * (1 - material_metallic) / pi;
const ambient = material_albedo * 0.03;
const intensity0 = lamps_0_color * lamps_0_power / (4 * pi);
const intensity1 = lamps_1_color * lamps_1_power / (4 * pi);
const intensity2 = lamps_2_color * lamps_2_power / (4 * pi);
const intensity3 = lamps_3_color * lamps_3_power / (4 * pi);

struct Varyings { @builtin(position) clip: vec4f, @location(0) world: vec3f, @location(1) normal: vec3f }

@vertex fn vs(@location(0) position: vec3f, @location(1) normal: vec3f) -> Varyings {
  let world = model * vec4f(position, 1);
  return Varyings(camera_viewProj * world, world.xyz, (model * vec4f(normal, 0)).xyz);
}

fn lamp(offset: vec3f, intensity: vec3f, normal: vec3f, toEye: vec3f, seen: f32) -> vec3f {
  let toLamp = normalize(offset);
  let halfway = normalize(toLamp + toEye);
  let nDotL = max(dot(normal, toLamp), 0);
  let nDotH = dot(normal, halfway);
  let denominator = nDotH * nDotH * alpha2LessOne + 1;
  let lobe = peak / (denominator * denominator) * (0.5 / (nDotL * oneLessK + k));
  let fresnel = mix(headOn, vec3f(1), pow(max(1 - dot(halfway, toEye), 0.0001), 5));
  return mix(diffuse, vec3f(lobe * seen), fresnel) * intensity * (nDotL / dot(offset, offset));
}

@fragment fn fs(v: Varyings) -> @location(0) vec4f {
  let normal = normalize(v.normal);
  let toEye = normalize(camera_position - v.world);
  let seen = 0.5 / (max(dot(normal, toEye), 0) * oneLessK + k);
  let sum = ambient
    + lamp(lamps_0_position - v.world, intensity0, normal, toEye, seen)
    + lamp(lamps_1_position - v.world, intensity1, normal, toEye, seen)
    + lamp(lamps_2_position - v.world, intensity2, normal, toEye, seen)
    + lamp(lamps_3_position - v.world, intensity3, normal, toEye, seen);
  return vec4f(sqrt(sum / (sum + 1)), 1);
}
