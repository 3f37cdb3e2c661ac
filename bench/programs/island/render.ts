import { d, std, tgpu } from 'typegpu';
import { marchYard, yardNormal, yardOcclusion } from './buildings.ts';
import { beam, shade } from './lighting.ts';
import { describeSurface } from './materials.ts';
import { random, randomInDisc, seedRandom } from './noise.ts';
import { marchSea, shadeSea } from './sea.ts';
import { nearer } from './shapes.ts';
import { addFog, skyColor } from './sky.ts';
import { groundNormal, marchGround } from './terrain.ts';
import { FAR, Hit, Material, Ray, world } from './world.ts';

export const screenVertex = tgpu.vertexFn({
  in: { index: d.builtin.vertexIndex },
  out: { position: d.builtin.position, uv: d.vec2f },
})(({ index }) => {
  'use gpu';
  const uv = d.vec2f(d.f32((index << 1) & 2), d.f32(index & 2));
  return { position: d.vec4f(uv.x * 2 - 1, 1 - uv.y * 2, 0, 1), uv };
});

/** A ray from somewhere on the lens through somewhere in the pixel. */
function cameraRay(uv: d.v2f) {
  'use gpu';
  const camera = world.$.camera;
  const jitter = (d.vec2f(random(), random()) - 0.5) / world.$.frame.resolution;
  const clip = (uv + jitter) * d.vec2f(2, -2) + d.vec2f(-1, 1);
  const far = camera.inverseViewProjection * d.vec4f(clip, 1, 1);
  const focus = camera.position + std.normalize(far.xyz / far.w - camera.position) * camera.focusDistance;
  const lens = randomInDisc() * camera.aperture;
  const origin = camera.position + camera.right * lens.x + camera.up * lens.y;
  return Ray({ origin, direction: std.normalize(focus - origin) });
}

const shadeLand = tgpu.fn([Ray, Hit], d.vec3f)((ray, hit) => {
  'use gpu';
  const position = ray.origin + ray.direction * hit.distance;
  let normal = d.vec3f();
  if (hit.material === Material.ground) {
    normal = groundNormal(position.xz, hit.distance);
  } else {
    normal = yardNormal(position);
  }
  const surface = describeSurface(hit.material, position, normal);
  surface.occlusion *= yardOcclusion(position, normal);
  return shade(surface, ray.direction * -1);
});

export const sceneFragment = tgpu.fragmentFn({
  in: { pixel: d.builtin.position, uv: d.vec2f },
  out: { color: d.vec4f, depth: d.builtin.fragDepth },
})(({ pixel, uv }) => {
  'use gpu';
  seedRandom(d.u32(pixel.x) + d.u32(pixel.y) * 8192, world.$.frame.index);
  const ray = cameraRay(uv);
  const sea = marchSea(ray);
  const yard = marchYard(ray);
  const land = nearer(yard, marchGround(ray, std.min(sea, yard.distance)), Material.ground);
  const distance = std.min(sea, land.distance);

  let color = d.vec3f();
  if (distance >= FAR) {
    color = skyColor(ray);
  } else if (sea < land.distance) {
    color = addFog(shadeSea(ray, sea), ray, distance);
  } else {
    color = addFog(shadeLand(ray, land), ray, distance);
  }
  const clip = world.$.camera.viewProjection * d.vec4f(ray.origin + ray.direction * distance, 1);
  return { color: d.vec4f(color + beam(ray, distance), distance), depth: std.saturate(clip.z / clip.w) };
});
