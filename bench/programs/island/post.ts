// From scene light to screen colour: exposure, bloom, lens faults, tone mapping and grading.
import { d, std, tgpu } from 'typegpu';
import { luminance, ramp, square } from './math.ts';
import { hash3 } from './noise.ts';

const BINS = 64;
const DARKEST = -10;
const BRIGHTEST = 6;
const BLUR_RADIUS = 8;
const BLUR_GROUP = 64;

const Look = d.struct({
  lift: d.vec3f,
  saturation: d.f32,
  gain: d.vec3f,
  contrast: d.f32,
  bloom: d.f32,
  fringe: d.f32,
  vignette: d.f32,
  grain: d.f32,
  adaptation: d.f32,
  seed: d.f32,
});

const metering = tgpu.bindGroupLayout({
  look: { uniform: Look },
  scene: { texture: d.texture2d(d.f32) },
  exposure: { storage: d.f32, access: 'mutable' },
});

const blurring = tgpu.bindGroupLayout({
  axis: { uniform: d.vec2i },
  source: { texture: d.texture2d(d.f32) },
  blurred: { storageTexture: d.textureStorage2d('rgba16float', 'write-only') },
});

const finishing = tgpu.bindGroupLayout({
  look: { uniform: Look },
  exposure: { storage: d.f32 },
  scene: { texture: d.texture2d(d.f32) },
  bloom: { texture: d.texture2d(d.f32) },
  linear: { sampler: 'filtering' },
});

const histogram = tgpu.workgroupVar(d.arrayOf(d.atomic(d.u32), BINS));

function binOf(color: d.v3f) {
  'use gpu';
  const stops = std.log2(std.max(luminance(color), 0.00001));
  return d.u32(ramp(DARKEST, BRIGHTEST, stops) * (BINS - 1));
}

/** The mean of the histogram without its darkest half and its brightest twentieth. */
function typicalStops(total: number) {
  'use gpu';
  let passed = d.f32(0);
  let sum = d.f32(0);
  for (let bin = 0; bin < BINS; bin++) {
    const count = d.f32(std.atomicLoad(histogram.$[bin])) / total;
    const share = std.clamp(passed + count, 0.5, 0.95) - std.clamp(passed, 0.5, 0.95);
    sum += share * std.mix(d.f32(DARKEST), d.f32(BRIGHTEST), d.f32(bin) / (BINS - 1));
    passed += count;
  }
  return sum / 0.45;
}

export const measureExposure = tgpu.computeFn({
  in: { id: d.builtin.localInvocationId, index: d.builtin.localInvocationIndex },
  workgroupSize: [16, 16],
})(({ id, index }) => {
  'use gpu';
  const size = d.vec2f(std.textureDimensions(metering.$.scene));
  for (let y = d.u32(0); y < 4; y++) {
    for (let x = d.u32(0); x < 4; x++) {
      const spot = (d.vec2f(id.xy * 4 + d.vec2u(x, y)) + 0.5) / 64;
      const color = std.textureLoad(metering.$.scene, d.vec2u(spot * size), 0).xyz;
      std.atomicAdd(histogram.$[binOf(color)], 1);
    }
  }
  std.workgroupBarrier();
  if (index === 0) {
    const wanted = 0.18 / std.exp2(typicalStops(d.f32(64 * 64)));
    metering.$.exposure = std.mix(metering.$.exposure, wanted, metering.$.look.adaptation);
  }
});

const strip = tgpu.workgroupVar(d.arrayOf(d.vec3f, BLUR_GROUP + 2 * BLUR_RADIUS));

function texelAt(along: number, across: number) {
  'use gpu';
  return blurring.$.axis * along + blurring.$.axis.yx * across;
}

export const blurBloom = tgpu.computeFn({
  in: { group: d.builtin.workgroupId, index: d.builtin.localInvocationIndex },
  workgroupSize: [BLUR_GROUP],
})(({ group, index }) => {
  'use gpu';
  const last = d.vec2i(std.textureDimensions(blurring.$.source)) - 1;
  const start = d.i32(group.x) * BLUR_GROUP;
  const row = d.i32(group.y);
  for (let slot = d.i32(index); slot < BLUR_GROUP + 2 * BLUR_RADIUS; slot += BLUR_GROUP) {
    const texel = std.clamp(texelAt(start + slot - BLUR_RADIUS, row), d.vec2i(), last);
    strip.$[slot] = std.textureLoad(blurring.$.source, texel, 0).xyz;
  }
  std.workgroupBarrier();

  let sum = d.vec4f();
  for (let offset = -BLUR_RADIUS; offset <= BLUR_RADIUS; offset++) {
    const weight = std.exp(-square(d.f32(offset) / BLUR_RADIUS) * 4);
    sum += d.vec4f(strip.$[d.i32(index) + BLUR_RADIUS + offset], 1) * weight;
  }
  const texel = texelAt(start + d.i32(index), row);
  if (std.all(std.le(texel, last))) {
    std.textureStore(blurring.$.blurred, texel, sum / sum.w);
  }
});

/** A lens bends red and blue by different amounts. */
function sampleWithFringe(uv: d.v2f) {
  'use gpu';
  const outward = (uv - 0.5) * (std.distance(uv, d.vec2f(0.5)) * finishing.$.look.fringe);
  return d.vec3f(
    std.textureSample(finishing.$.scene, finishing.$.linear, uv + outward).x,
    std.textureSample(finishing.$.scene, finishing.$.linear, uv).y,
    std.textureSample(finishing.$.scene, finishing.$.linear, uv - outward).z,
  );
}

/** Rolls the brightest channel off, and lets very bright colours go white. */
function toneMap(light: d.v3f) {
  'use gpu';
  const peak = std.max(std.max(light.x, light.y), std.max(light.z, 0.0001));
  const mapped = 1 - std.exp(-peak);
  return std.mix(light / peak, d.vec3f(1), std.pow(mapped, 8)) * mapped;
}

function grade(color: d.v3f) {
  'use gpu';
  const look = finishing.$.look;
  const balanced = look.lift + color * (look.gain - look.lift);
  const saturated = std.mix(d.vec3f(luminance(balanced)), balanced, look.saturation);
  return std.saturate(std.pow(std.max(saturated, d.vec3f()) / 0.18, d.vec3f(look.contrast)) * 0.18);
}

function encodeSrgb(linear: d.v3f) {
  'use gpu';
  const curved = std.pow(linear, d.vec3f(1 / 2.4)) * 1.055 - 0.055;
  return std.select(curved, linear * 12.92, std.lt(linear, d.vec3f(0.0031308)));
}

export const finishFragment = tgpu.fragmentFn({
  in: { pixel: d.builtin.position, uv: d.vec2f },
  out: d.vec4f,
})(({ pixel, uv }) => {
  'use gpu';
  const look = finishing.$.look;
  const glow = std.textureSample(finishing.$.bloom, finishing.$.linear, uv).xyz;
  const shading = 1 - look.vignette * std.smoothstep(0.3, 0.8, std.distance(uv, d.vec2f(0.5)));
  const light = std.mix(sampleWithFringe(uv), glow, look.bloom) * (finishing.$.exposure * shading);
  const grain = (hash3(d.vec3f(pixel.xy, look.seed)) - 0.5) * look.grain;
  return d.vec4f(encodeSrgb(grade(toneMap(light))) + grain, 1);
});
