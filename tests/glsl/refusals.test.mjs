// What a GLSL target cannot do is one error, on the line that asks for it. That is always a case's second line.
import assert from 'node:assert/strict';
import { tally, tercet } from '../rig.mjs';
import { save } from './opengl.mjs';

const inFragment = (declarations, value) => `${declarations}\n@fragment fn paint() -> @location(0) vec4f { return vec4f(${value}); }`;
const bound = (type, value) => inFragment(`\n@group(0) @binding(0) var${type};`, value);
const TEXTURE = '@group(0) @binding(0) var t: texture_2d<f32>; @group(0) @binding(1) var s: sampler;';

const ES_ONLY = {
  'compute shader': '\n@compute @workgroup_size(1) fn main() {}',
  'storage buffer': bound('<storage> b: f32', 'b'),
  'storage texture': bound(' t: texture_storage_2d<r32float, read>', 'textureLoad(t, vec2(0))'),
  'one-dimensional texture': bound(' t: texture_1d<f32>', 'textureLoad(t, 0, 0)'),
  'multisampled texture': bound(' t: texture_multisampled_2d<f32>', 'textureLoad(t, vec2(0), 0)'),
  'array of cube textures': bound(' t: texture_cube_array<f32>', 'f32(textureNumLayers(t))'),
  'array of arrays': bound('<uniform> u: array<array<vec4f, 2>, 2>', 'u[1][1]'),
  '`textureGather`': inFragment(TEXTURE, 'textureGather(0, t, s, vec2f())'),
  '`textureNumLevels`': inFragment(TEXTURE, 'f32(textureNumLevels(t))'),
  '`workgroupBarrier`': '\nfn wait() { workgroupBarrier(); }',
  'linear interpolation': '\n@fragment fn paint(@location(0) @interpolate(linear) x: f32) {}',
  'builtin `sample_index`': '\n@fragment fn paint(@builtin(sample_index) i: u32) {}',
};

const EITHER = {
  '`f16`': inFragment('enable f16;\n@group(0) @binding(0) var<uniform> h: f16;', 'f32(h)'),
  'subgroup function': inFragment('enable subgroups;', 'subgroupAdd(1.0)'),
  'module-scope value that is computed from an override': inFragment('override a: f32; override b = a * 2;', 'b'),
  'parameter for a texture': '\nfn size(t: texture_2d<f32>) -> vec2u { return textureDimensions(t); }',
  'one vertex and one fragment shader': '@fragment fn first() {}\n@fragment fn second() {}',
};

const DESKTOP_ONLY = {
  'workgroup size that is set by the host': 'override size: u32;\n@compute @workgroup_size(size) fn main() {}',
  'size that is set by the host': 'override size = 0;\n@compute @workgroup_size(size) fn main() {}',
  'array whose length is set by the host': 'override n: u32;\nvar<workgroup> a: array<u32, n>; @compute @workgroup_size(1) fn main() { a[0] = 1; }',
  '`bgra8unorm` image': bound(' t: texture_storage_2d<bgra8unorm, write>', 'f32(textureDimensions(t).x)'),
  'signed atomic': inFragment('struct S { @size(8) a: u32, b: atomic<i32> } @group(0) @binding(0) var<storage, read_write> s: S;', 'f32(atomicAdd(&s.b, 1))'),
};

const cases = new Map(Object.entries({ 'glsl-es': { ...ES_ONLY, ...EITHER }, glsl: { ...EITHER, ...DESKTOP_ONLY } })
  .flatMap(([target, sources]) => Object.entries(sources).map(([what, source]) => [`${target}: ${what}`, { target, what, source }])));

function warnsOfDeepStructs() {
  const warnings = (depth) => {
    const structs = Array.from({ length: depth }, (_, i) => `struct S${i + 1} { a: array<S${i}, 1> }`).join('\n');
    const source = inFragment(`${structs} alias S0 = vec4f; @group(0) @binding(0) var<uniform> u: S${depth}; fn get1(s: S${depth}) -> vec4f { return s${'.a[0]'.repeat(depth)}; }`, 'get1(u)');
    return tercet(['check', save('case.wgsl', source), '--target', 'glsl-es']).stderr;
  };
  assert.equal(warnings(4), '');
  assert.match(warnings(5), /:5:8: warning: WebGL refuses structs that are nested more than 4 deep/);
}

function warnsOfCubeArrayLevels() {
  const warnings = (type, layer) => {
    const declarations = `@group(0) @binding(0) var t: ${type}; @group(0) @binding(1) var s: sampler_comparison;`;
    const source = inFragment(declarations, `textureSampleCompareLevel(t, s, vec3f(1), ${layer} 0.5)`);
    return tercet(['check', save('case.wgsl', source), '--target', 'glsl']).stderr;
  };
  assert.equal(warnings('texture_depth_cube', ''), '');
  assert.match(warnings('texture_depth_cube_array', '1,'), /:2:\d+: warning: GLSL 4.50 may compare with any mip level/);
}

const WARNINGS = { 'deep structs': warnsOfDeepStructs, 'levels of cube arrays': warnsOfCubeArrayLevels };

await tally([...cases.keys(), ...Object.keys(WARNINGS)], (name) => {
  if (name in WARNINGS) return WARNINGS[name]();
  const { target, what, source } = cases.get(name);
  const check = (on) => tercet(['check', save('case.wgsl', source), '--target', on, '--json']);
  const { status, stdout } = check(target);
  const { diagnostics, programs } = JSON.parse(stdout);
  assert.deepEqual([status, programs.length, diagnostics.map(({ line }) => line)], [1, 0, [2]], JSON.stringify(diagnostics));
  assert(diagnostics[0].message.includes(what) && diagnostics[0].help, diagnostics[0].message);
  assert.equal(check(what in ES_ONLY ? 'glsl' : 'wgsl').status, 0);
});
