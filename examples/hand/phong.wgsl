// phong.ts, split by hand. The literals stand for the host values, and the constants made of them for the CPU's work.
const camera_viewProj = mat4x4f(1.9, 0.1, 0.1, 0.15, -0.1, 1.8, 0.2, 0.25, 0.2, -0.1, -0.95, -1, 0, 0, 1.6, 2.4);
const camera_position = vec3f(0.2, 0.3, 2.4);
const model = mat4x4f(0.86, 0.25, -0.1, 0, -0.22, 0.8, 0.15, 0, 0.12, -0.1, 0.9, 0, 0.05, -0.04, 0.1, 1);
const lamp_position = vec3f(1.5, 0.5, 2);
const lamp_color = vec3f(0.9, 0.8, 0.7);
const lamp_ambient = vec3f(0.1, 0.12, 0.15);
const material_color = vec3f(0.8, 0.3, 0.2);
const material_gloss = 0.6;
const material_smoothness = 0.25;

const ambient = material_color * lamp_ambient;
const diffuse = material_color * lamp_color;
const specular = lamp_color * material_gloss;
const shininess = exp2(10 * material_smoothness + 1);

struct Varyings { @builtin(position) clip: vec4f, @location(0) world: vec3f, @location(1) normal: vec3f }

@vertex fn vs(@location(0) position: vec3f, @location(1) normal: vec3f) -> Varyings {
  let world = model * vec4f(position, 1);
  return Varyings(camera_viewProj * world, world.xyz, (model * vec4f(normal, 0)).xyz);
}

@fragment fn fs(v: Varyings) -> @location(0) vec4f {
  let normal = normalize(v.normal);
  let fromLamp = normalize(v.world - lamp_position);
  let toEye = normalize(camera_position - v.world);
  let highlight = pow(max(dot(reflect(fromLamp, normal), toEye), 0.0001), shininess);
  return vec4f(ambient + diffuse * max(-dot(normal, fromLamp), 0) + specular * highlight, 1);
}
