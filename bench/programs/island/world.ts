// The data that the app shares with the shaders.
import { d, tgpu } from 'typegpu';

export const MAX_LAMPS = 8;
export const MAX_WAVES = 6;
export const SEA_LEVEL = 0;
export const FAR = 400;

export const Camera = d.struct({
  viewProjection: d.mat4x4f,
  inverseViewProjection: d.mat4x4f,
  position: d.vec3f,
  pixelAngle: d.f32,
  right: d.vec3f,
  aperture: d.f32,
  up: d.vec3f,
  focusDistance: d.f32,
});

export const Weather = d.struct({
  sunDirection: d.vec3f,
  sunStrength: d.f32,
  wind: d.vec2f,
  cloudCover: d.f32,
  fogDensity: d.f32,
  wetness: d.f32,
  snowLine: d.f32,
});

export const Lamp = d.struct({
  position: d.vec3f,
  range: d.f32,
  color: d.vec3f,
  coneCosine: d.f32,
  direction: d.vec3f,
  flicker: d.f32,
});

export const Wave = d.struct({
  direction: d.vec2f,
  wavelength: d.f32,
  height: d.f32,
});

export const Frame = d.struct({
  resolution: d.vec2f,
  time: d.f32,
  deltaTime: d.f32,
  index: d.u32,
  lampCount: d.u32,
});

export const Ray = d.struct({ origin: d.vec3f, direction: d.vec3f });

export const Hit = d.struct({ distance: d.f32, material: d.u32 });

export const Surface = d.struct({
  position: d.vec3f,
  normal: d.vec3f,
  albedo: d.vec3f,
  emission: d.vec3f,
  roughness: d.f32,
  metalness: d.f32,
  occlusion: d.f32,
});

export const Material = {
  none: 0,
  ground: 1,
  plaster: 2,
  wood: 3,
  iron: 4,
  lantern: 5,
  stone: 6,
  leaves: 7,
  embers: 8,
} as const;

export const world = tgpu.bindGroupLayout({
  camera: { uniform: Camera },
  weather: { uniform: Weather },
  frame: { uniform: Frame },
  lamps: { uniform: d.arrayOf(Lamp, MAX_LAMPS) },
  waves: { uniform: d.arrayOf(Wave, MAX_WAVES) },
  detail: { texture: d.texture2d(d.f32) },
  repeating: { sampler: 'filtering' },
});
