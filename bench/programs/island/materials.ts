import { d, std, tgpu } from 'typegpu';
import { ramp } from './math.ts';
import { cellNoise, fractal2, fractal3, noise3 } from './noise.ts';
import { YARD } from './terrain.ts';
import { Material, SEA_LEVEL, Surface, world } from './world.ts';

const paint = tgpu.fn([Surface], Surface);

/** Samples the detail texture along all three axes, so that no face is stretched. */
function grain(position: d.v3f, normal: d.v3f) {
  'use gpu';
  const facing = std.pow(std.abs(normal), d.vec3f(4));
  const shares = facing / (facing.x + facing.y + facing.z);
  const side = std.textureSampleLevel(world.$.detail, world.$.repeating, position.yz, 0).x;
  const top = std.textureSampleLevel(world.$.detail, world.$.repeating, position.zx, 0).x;
  const front = std.textureSampleLevel(world.$.detail, world.$.repeating, position.xy, 0).x;
  return std.dot(d.vec3f(side, top, front), shares);
}

const ground = paint((bare) => {
  'use gpu';
  const surface = Surface(bare);
  const patches = fractal2(bare.position.xz * 0.15, 4);
  const altitude = bare.position.y - SEA_LEVEL + (patches - 0.5) * 3;
  const strata = noise3(bare.position * d.vec3f(0.1, 1.8, 0.1));
  const rock = std.mix(d.vec3f(0.16, 0.14, 0.13), d.vec3f(0.34, 0.3, 0.26), strata);
  const grass = std.mix(d.vec3f(0.06, 0.13, 0.03), d.vec3f(0.2, 0.22, 0.06), patches);
  const sand = d.vec3f(0.62, 0.54, 0.38);
  const level = std.smoothstep(0.68, 0.82, bare.normal.y);
  const snow = ramp(0, 2, altitude - world.$.weather.snowLine) * std.smoothstep(0.5, 0.7, bare.normal.y);
  const soil = std.mix(sand, grass, ramp(0.8, 2, altitude));
  surface.albedo = std.mix(std.mix(rock, soil, level), d.vec3f(0.9), snow);
  surface.albedo *= 0.7 + 0.6 * grain(bare.position * 0.5, bare.normal);
  surface.roughness = std.mix(0.9, 0.45, snow);
  return surface;
});

const plaster = paint((bare) => {
  'use gpu';
  const surface = Surface(bare);
  const height = bare.position.y - YARD.y;
  const isBand = height > 4.5 && std.fract(height / 5) > 0.5;
  const streaks = fractal3(bare.position * d.vec3f(3, 0.3, 3), 3);
  surface.albedo = std.select(d.vec3f(0.82, 0.8, 0.74), d.vec3f(0.55, 0.06, 0.04), isBand);
  surface.albedo *= std.mix(0.65, 1, ramp(0.2, 0.55, streaks)) * std.mix(0.6, 1, ramp(0, 0.8, height));
  surface.roughness = 0.8;
  return surface;
});

const wood = paint((bare) => {
  'use gpu';
  const surface = Surface(bare);
  const rings = std.fract(noise3(bare.position * d.vec3f(4, 0.6, 4)) * 9);
  surface.albedo = std.mix(d.vec3f(0.14, 0.08, 0.04), d.vec3f(0.3, 0.19, 0.1), rings);
  surface.roughness = 0.6 + 0.25 * rings;
  return surface;
});

const iron = paint((bare) => {
  'use gpu';
  const surface = Surface(bare);
  const rust = std.smoothstep(0.48, 0.62, fractal3(bare.position * 2.5, 4));
  surface.albedo = std.mix(d.vec3f(0.45, 0.46, 0.48), d.vec3f(0.32, 0.12, 0.04), rust);
  surface.metalness = 1 - rust;
  surface.roughness = std.mix(0.3, 0.9, rust);
  return surface;
});

const stone = paint((bare) => {
  'use gpu';
  const surface = Surface(bare);
  const cells = cellNoise(d.vec2f(bare.position.x + bare.position.z, bare.position.y * 1.6) * 3);
  const mortar = 1 - ramp(0, 0.12, cells.y - cells.x);
  surface.albedo = std.mix(d.vec3f(0.3, 0.29, 0.28), d.vec3f(0.1), mortar) * (0.6 + grain(bare.position, bare.normal));
  surface.occlusion *= 1 - 0.5 * mortar;
  return surface;
});

const embers = paint((bare) => {
  'use gpu';
  const surface = Surface(bare);
  const heat = ramp(0.4, 0.8, fractal3(bare.position * 9 - d.vec3f(0, world.$.frame.time, 0), 3));
  surface.albedo = d.vec3f(0.02);
  surface.emission = d.vec3f(9, 2.2, 0.3) * std.pow(d.vec3f(heat), d.vec3f(1, 2, 4));
  return surface;
});

/** Rain and the tide make things darker and smoother. */
const soak = paint((dry) => {
  'use gpu';
  const surface = Surface(dry);
  const tide = 1 - ramp(0.1, 0.7, dry.position.y - SEA_LEVEL);
  const wetness = std.max(tide, world.$.weather.wetness * ramp(-0.2, 0.8, dry.normal.y));
  surface.albedo *= 1 - 0.45 * wetness * (1 - dry.metalness);
  surface.roughness = std.mix(dry.roughness, 0.15, wetness);
  return surface;
});

export const describeSurface = tgpu.fn([d.u32, d.vec3f, d.vec3f], Surface)((material, position, normal) => {
  'use gpu';
  let surface = Surface({
    position,
    normal,
    albedo: d.vec3f(0.5),
    emission: d.vec3f(),
    roughness: 0.85,
    metalness: 0,
    occlusion: 1,
  });
  if (material === Material.ground) {
    surface = ground(surface);
  } else if (material === Material.plaster) {
    surface = plaster(surface);
  } else if (material === Material.wood) {
    surface = wood(surface);
  } else if (material === Material.iron) {
    surface = iron(surface);
  } else if (material === Material.stone) {
    surface = stone(surface);
  } else if (material === Material.embers) {
    surface = embers(surface);
  } else if (material === Material.leaves) {
    surface.albedo = d.vec3f(0.03, 0.09, 0.04) * (0.5 + noise3(position * 7));
  } else {
    surface.roughness = 0.08;
    surface.emission = d.vec3f(14, 11, 6) * std.pow(std.saturate(std.dot(normal, world.$.lamps[0].direction)), 6);
  }
  return soak(surface);
});
