// All that stands in the yard, as one distance field.
import { d, std, tgpu } from 'typegpu';
import { crossSphere, repeatAround, softMin, turnAboutY } from './math.ts';
import { hash2, noise3 } from './noise.ts';
import { ball, box, cone, cylinder, gable, nearer, ring, rod } from './shapes.ts';
import { YARD } from './terrain.ts';
import { FAR, Hit, Material, Ray, world } from './world.ts';

const YARD_RADIUS = 26;
const TOWER_HEIGHT = 14;
export const FIRE = d.vec3f(-6, 0, 5);

const part = tgpu.fn([Hit, d.vec3f], Hit);

const lighthouse = part((before, point) => {
  'use gpu';
  const taper = 2.2 - point.y * 0.06;
  const tower = cylinder(point - d.vec3f(0, TOWER_HEIGHT / 2, 0), taper, TOWER_HEIGHT / 2);
  const storey = point.y - 3.5 * std.clamp(std.round(point.y / 3.5), 1, 3);
  const windows = box(d.vec3f(point.x, storey, point.z - taper), d.vec3f(0.25, 0.45, 0.3));
  let hit = nearer(before, std.max(tower, -windows), Material.plaster);

  const top = point - d.vec3f(0, TOWER_HEIGHT, 0);
  const around = repeatAround(top.xz, 16);
  const posts = cylinder(d.vec3f(around.x - 2, top.y - 0.5, around.y), 0.03, 0.5);
  const gallery = std.min(cylinder(top, 2.1, 0.08), ring(top - d.vec3f(0, 1, 0), 2, 0.04));
  const roof = cone(top - d.vec3f(0, 2.1, 0), 1.4, 1.1);
  hit = nearer(hit, std.min(std.min(posts, gallery), roof), Material.iron);
  return nearer(hit, cylinder(top - d.vec3f(0, 1.1, 0), 0.95, 1), Material.lantern);
});

const cottage = part((before, point) => {
  'use gpu';
  const walls = box(point - d.vec3f(0, 1.4, 0), d.vec3f(2.4, 1.4, 3.6));
  const doorway = box(point - d.vec3f(2.4, 1, 0), d.vec3f(0.2, 1, 0.5));
  const mirrored = d.vec3f(point.x - 2.4, point.y - 1.6, std.abs(point.z) - 2.1);
  const recesses = std.min(doorway, box(mirrored, d.vec3f(0.15, 0.4, 0.45)));
  let hit = nearer(before, std.max(walls, -recesses), Material.plaster);

  const shingles = 0.02 * std.fract(point.y * 4);
  hit = nearer(hit, gable(point - d.vec3f(0, 2.8, 0), d.vec3f(2.9, 1.9, 4)) + shingles, Material.wood);
  hit = nearer(hit, box(point - d.vec3f(2.25, 1, 0), d.vec3f(0.04, 1, 0.5)), Material.wood);
  return nearer(hit, box(point - d.vec3f(-1, 4.2, 2), d.vec3f(0.35, 0.9, 0.35)) - 0.03, Material.stone);
});

const fence = part((before, point) => {
  'use gpu';
  const around = repeatAround(point.xz, 44);
  const local = d.vec3f(around.x - 12, point.y, around.y);
  const post = box(local - d.vec3f(0, 0.55, 0), d.vec3f(0.06, 0.55, 0.06));
  const rails = ring(d.vec3f(point.x, std.abs(point.y - 0.62) - 0.24, point.z), 12, 0.035);
  const gateway = box(point - d.vec3f(12, 0, 0), d.vec3f(1, 2, 1.3));
  return nearer(before, std.max(std.min(post, rails), -gateway), Material.wood);
});

const campFire = part((before, point) => {
  'use gpu';
  const around = repeatAround(point.xz, 9);
  const stones = ball(d.vec3f(around.x - 0.8, point.y * 1.3, around.y), 0.24);
  const spokes = repeatAround(point.xz, 5);
  const logs = rod(d.vec3f(spokes.x, point.y, spokes.y), d.vec3f(0.5, 0, 0), d.vec3f(0.05, 0.6, 0), 0.06);
  return nearer(nearer(before, stones, Material.stone), softMin(logs, ball(point, 0.25), 0.1), Material.embers);
});

const pines = part((before, point) => {
  'use gpu';
  const cell = std.round(point.xz / 6);
  const reach = std.length(cell);
  if (reach < 2.4 || reach > 3.3) {
    return Hit({ distance: std.min(before.distance, 1.5), material: before.material });
  }
  const height = 4 + 3 * hash2(cell);
  const sway = world.$.weather.wind * (0.002 * point.y * point.y * std.sin(world.$.frame.time + height * 7));
  const local = point - d.vec3f(cell.x * 6 + sway.x, 0, cell.y * 6 + sway.y);
  let needles = d.f32(FAR);
  for (let tier = 0; tier < 3; tier++) {
    const share = d.f32(tier) * 0.25;
    const base = d.vec3f(0, height * (0.2 + share), 0);
    needles = std.min(needles, cone(local - base, 1.6 - share * 1.8, height * 0.45));
  }
  const hit = nearer(before, cylinder(local, 0.16, height * 0.5), Material.wood);
  return nearer(hit, needles + 0.15 * noise3(point * 5), Material.leaves);
});

export function yardDistance(position: d.v3f) {
  'use gpu';
  const point = position - YARD;
  let hit = Hit({ distance: FAR, material: Material.none });
  hit = lighthouse(hit, point - d.vec3f(3, 0, 4));
  hit = cottage(hit, turnAboutY(point - d.vec3f(-3, 0, -4), 0.5));
  hit = fence(hit, point);
  hit = campFire(hit, point - FIRE);
  return pines(hit, point);
}

export const marchYard = tgpu.fn([Ray], Hit)((ray) => {
  'use gpu';
  const bounds = crossSphere(ray.origin - YARD, ray.direction, d.f32(YARD_RADIUS));
  let travelled = std.max(bounds.x, 0.05);
  for (let step = 0; step < 128 && travelled < bounds.y; step++) {
    const hit = yardDistance(ray.origin + ray.direction * travelled);
    if (hit.distance < travelled * world.$.camera.pixelAngle) {
      return Hit({ distance: travelled, material: hit.material });
    }
    travelled += hit.distance * 0.9;
  }
  return Hit({ distance: FAR, material: Material.none });
});

const PROBES = tgpu.const(d.arrayOf(d.vec3f, 4), [
  d.vec3f(1, 1, 1),
  d.vec3f(1, -1, -1),
  d.vec3f(-1, 1, -1),
  d.vec3f(-1, -1, 1),
]);

export function yardNormal(position: d.v3f) {
  'use gpu';
  let gradient = d.vec3f();
  for (const probe of PROBES.$) {
    gradient += probe * yardDistance(position + probe * 0.002).distance;
  }
  return std.normalize(gradient);
}

export function yardShadow(origin: d.v3f, towardsLight: d.v3f, limit: number) {
  'use gpu';
  let light = d.f32(1);
  let travelled = 0.08;
  for (let step = 0; step < 40; step++) {
    const gap = yardDistance(origin + towardsLight * travelled).distance;
    light = std.min(light, (14 * gap) / travelled);
    travelled += std.clamp(gap, 0.05, 2);
    if (light < 0.005 || travelled > limit) {
      break;
    }
  }
  return std.saturate(light);
}

export function yardOcclusion(position: d.v3f, normal: d.v3f) {
  'use gpu';
  let blocked = d.f32(0);
  let weight = d.f32(1);
  for (let step = 1; step <= 5; step++) {
    const reach = d.f32(step) * 0.12;
    blocked += std.max(reach - yardDistance(position + normal * reach).distance, 0) * weight;
    weight *= 0.7;
  }
  return std.saturate(1 - blocked * 1.6);
}
