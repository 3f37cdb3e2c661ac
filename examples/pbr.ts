// A metallic-roughness material under four lamps, written as the textbook has it. The loop is unrolled and the helpers
// are opened, so that all that depends only on the material or a lamp runs on the CPU.
import { d, std } from 'typegpu';
import { renderFn } from 'tercet';

export let camera = { viewProj: d.mat4x4f.identity(), position: d.vec3f() };
export let model = d.mat4x4f.identity();
export let material = { albedo: d.vec3f(1), metallic: 0.5, roughness: 0.5 };
export let lamps = [0, 1, 2, 3].map(() => ({ position: d.vec3f(), color: d.vec3f(1), power: 0.5 }));

function distribution(nDotH: number, roughness: number) {
  'use gpu';
  const alpha2 = std.pow(roughness, 4);
  const denominator = nDotH * nDotH * (alpha2 - 1) + 1;
  return alpha2 / Math.PI / (denominator * denominator);
}

function visibility(cosine: number, roughness: number) {
  'use gpu';
  const k = std.pow(roughness + 1, 2) / 8;
  return 0.5 / (cosine * (1 - k) + k);
}

function fresnel(cosine: number, headOn: d.v3f) {
  'use gpu';
  return std.mix(headOn, d.vec3f(1), std.pow(std.max(1 - cosine, 0.0001), 5));
}

export const pbr = renderFn({ position: d.vec3f, normal: d.vec3f })((v) => {
  'use gpu';
  const world = model * d.vec4f(v.position, 1); // @vertex
  const normal = std.normalize((model * d.vec4f(v.normal, 0)).xyz); // @fragment
  const toEye = std.normalize(camera.position - world.xyz); // @fragment
  const headOn = std.mix(d.vec3f(0.04), material.albedo, material.metallic); // @cpu
  const diffuse = (material.albedo * (1 - material.metallic)) / Math.PI; // @cpu
  const seen = visibility(std.max(std.dot(normal, toEye), 0), material.roughness); // @fragment

  let sum = material.albedo * 0.03;
  for (let i = 0; i < 4; i++) {
    const intensity = lamps[i].color * (lamps[i].power / (4 * Math.PI)); // @cpu
    const offset = lamps[i].position - world.xyz;
    const toLamp = std.normalize(offset);
    const halfway = std.normalize(toLamp + toEye);
    const nDotL = std.max(std.dot(normal, toLamp), 0);
    const lobe = distribution(std.dot(normal, halfway), material.roughness) * visibility(nDotL, material.roughness);
    const reflected = std.mix(diffuse, d.vec3f(lobe * seen), fresnel(std.dot(halfway, toEye), headOn));
    sum = sum + reflected * intensity * (nDotL / std.dot(offset, offset));
  }
  return { $position: camera.viewProj * world, color: d.vec4f(std.sqrt(sum / (sum + 1)), 1) };
});
