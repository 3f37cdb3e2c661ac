// A material under three lamps, written as a textbook has it. The loop is
// unrolled and the helpers are opened, so that whatever depends only on
// the material or on a lamp is computed once, on the CPU.
import { d, std } from 'typegpu';
import { renderFn } from 'tercet';

export let camera = { viewProj: d.mat4x4f.identity(), eye: d.vec3f() };
export let model = d.mat4x4f.identity();
export let time = 0;
export let material = {
  albedo: d.vec3f(0.9, 0.8, 0.7),
  metallic: 0.8,
  roughness: 0.4, // 0.1 to 1
};
export let power = 3; // 0 to 10

function distribution(cosine: number, roughness: number) {
  'use gpu';
  const alpha2 = std.pow(roughness, 4);
  const below = cosine * cosine * (alpha2 - 1) + 1;
  return alpha2 / Math.PI / (below * below);
}

function visibility(cosine: number, roughness: number) {
  'use gpu';
  const k = std.pow(roughness + 1, 2) / 8;
  return 0.5 / (std.saturate(cosine) * (1 - k) + k);
}

const Vertex = { position: d.vec3f, normal: d.vec3f };
const HUES = [
  d.vec3f(1, 0.5, 0.1),
  d.vec3f(0.1, 0.8, 0.7),
  d.vec3f(0.6, 0.3, 1),
];

export const lamps = renderFn(Vertex)((v) => {
  'use gpu';
  const { albedo, metallic, roughness } = material;
  const world = model * d.vec4f(v.position, 1);
  const normal = std.normalize((model * d.vec4f(v.normal, 0)).xyz);
  const toEye = std.normalize(camera.eye - world.xyz);
  const seen = visibility(std.dot(normal, toEye), roughness);
  const mirrored = std.mix(d.vec3f(0.04), albedo, metallic);
  const diffuse = (albedo * (1 - metallic)) / Math.PI;

  let sum = albedo * 0.004;
  for (let i = 0; i < 3; i++) {
    const angle = time / 2 + (i * 2 * Math.PI) / 3;
    const toLamp = std.normalize(d.vec3f(std.cos(angle), std.sin(angle), 0.4));
    const radiance = HUES[i] * power;
    const facing = std.saturate(std.dot(normal, toLamp));
    const halfway = std.normalize(toLamp + toEye);
    const lobe = distribution(std.dot(normal, halfway), roughness);
    const shine = mirrored * (lobe * seen * visibility(facing, roughness));
    sum += (diffuse + shine) * radiance * facing;
  }
  return {
    $position: camera.viewProj * world,
    color: d.vec4f(std.sqrt(sum / (sum + 1)), 1),
  };
});
