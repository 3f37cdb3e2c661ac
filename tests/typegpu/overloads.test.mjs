// Each overload of `std` that mixes kinds of argument has the type that TypeGPU gives it, and Dawn accepts it. What
// WGSL would reject in a constant argument is an error here.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { checked, device, project, tally, tercet } from '../rig.mjs';

const gpu = await device({ execute: false });

const PRELUDE = `import { d, std, tgpu } from 'typegpu';
const given = tgpu.privateVar(d.struct({ f: d.f32, u: d.u32, i: d.i32, f2: d.vec2f, f3: d.vec3f, h3: d.vec3h, i2: d.vec2i }));
const bound = tgpu.bindGroupLayout({ plain: { sampler: 'filtering' }, depth: { sampler: 'comparison' }, flat: { texture: d.texture2d() },
  layers: { texture: d.texture2dArray(d.u32) }, shadows: { texture: d.textureDepthCubeArray() }, line: { texture: d.texture1d() },
  counts: { storageTexture: d.textureStorage2dArray('r32sint', 'read-write') }, total: { storage: d.atomic(d.i32), access: 'mutable' } });`;

// The result's type, or the error.
const CALLS = {
  'mix(h3, h3, f)': 'vec3h',
  'mix(f3, f3, u)': 'vec3f',
  'refract(h3, h3, f)': 'vec3h',
  'mul(h3, f)': 'vec3h',
  'distance(h3, h3)': 'f16',
  'ldexp(f, u)': 'f32',
  'extractBits(i2, i, f)': 'vec2i',
  'bitShiftLeft(i2, i)': 'vec2i',
  'bitcast(d.f32, d.vec2h)(f)': 'vec2h',
  'atomicAdd($.total, u)': 'i32',
  'subgroupBroadcast(f3, 127)': 'vec3f',
  'subgroupShuffle(h3, i)': 'vec3h',
  'textureDimensions($.line, i)': 'u32',
  'textureDimensions($.shadows)': 'vec2u',
  'textureLoad($.layers, i2, u, i)': 'vec4u',
  'textureLoad($.counts, i2, u)': 'vec4i',
  'textureGather(3, $.layers, $.plain, f2, i, d.vec2i(-8, 7))': 'vec4u',
  'textureGather($.shadows, $.plain, f3, u)': 'vec4f',
  'textureSampleLevel($.shadows, $.plain, f3, i, u)': 'f32',
  'textureSampleCompareLevel($.shadows, $.depth, f3, u, f)': 'f32',
  'subgroupBroadcast(f, -1)': /argument 2 of `subgroupBroadcast` is out of range/,
  'subgroupBroadcast(f, 128)': /keep it from 0 to 127/,
  'subgroupBroadcast(f, u)': /needs a constant/,
  'quadBroadcast(f, 4)': /keep it from 0 to 3/,
  'textureGather(4, $.flat, $.plain, f2)': /keep it from 0 to 3/,
  'textureSampleLevel($.flat, $.plain, f2, 0, d.vec2i(0, 8))': /keep it from -8 to 7/,
  'textureSampleGrad($.flat, $.plain, f2, f2, f2, d.vec2i(-9, 0))': /keep it from -8 to 7/,
};

await tally(Object.keys(CALLS), async (call) => {
  const source = `${PRELUDE}
    const call = () => { 'use gpu'; const { f, u, i, f2, f3, h3, i2 } = given.$; return std.${call.replaceAll('$', 'bound.$')}; };
    export const shader = tgpu.resolve([call]);`;
  const { status, stdout, stderr } = tercet(['build', join(project({ 'main.ts': source }), 'main.ts')]);
  if (typeof CALLS[call] !== 'string') return assert.match(stderr, CALLS[call]);
  assert.equal(status, 0, stderr);
  assert.equal(stdout.match(/fn call\(\) -> (\w+)/)[1], CALLS[call]);
  await checked(gpu, () => gpu.createShaderModule({ code: stdout }));
});
