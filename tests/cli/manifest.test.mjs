// The manifest: its fields are those of docs/command.md, and they are enough for Dawn to make the pipeline.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createPipelines } from '../pipelines.mjs';
import { device, execute, project, suite, tercet } from '../rig.mjs';
import { kernel } from './sources.mjs';

const EVERY_BINDING = `enable clip_distances;
override gain: f32;
@id(7) override steps = 3u;
@group(0) @binding(0) var<uniform> tint: vec4f;
@group(0) @binding(1) var<storage> offsets: array<vec4f>;
@group(0) @binding(2) var<storage, read_write> hits: atomic<u32>;
@group(1) @binding(0) var layers: texture_2d_array<f32>;
@group(1) @binding(1) var smoothly: sampler;
@group(1) @binding(2) var shadow: texture_depth_cube;
@group(1) @binding(3) var nearer: sampler_comparison;
@group(1) @binding(4) var ids: texture_multisampled_2d<u32>;
@group(3) @binding(0) var trace: texture_storage_3d<rgba16float, write>;
@group(3) @binding(1) var video: texture_external;

struct Corner {
  @builtin(position) position: vec4f,
  @builtin(clip_distances) clip: array<f32, 1>,
  @location(0) uv: vec2f,
  @location(2) @interpolate(flat) layer: i32,
}
struct Pixel { @location(0) color: vec4f, @location(2) id: u32 }

@vertex fn place(@location(0) uv: vec2f, @location(3) layer: i32) -> Corner {
  return Corner(offsets[layer], array(uv.x), uv, layer);
}

@fragment fn paint(@location(0) uv: vec2f, @location(2) @interpolate(flat) layer: i32) -> Pixel {
  let color = textureSample(layers, smoothly, uv, layer) * textureSampleCompare(shadow, nearer, tint.xyz, gain);
  textureStore(trace, vec3(atomicAdd(&hits, steps)), textureLoad(video, vec2(0)));
  return Pixel(color, textureLoad(ids, vec2(0), 0).x);
}
`;

const gpu = await device({ execute: false });

function manifest(args, options, expected = 0) {
  const { status, stdout, stderr } = tercet(['build', '--json', ...args], options);
  assert.equal(status, expected, stderr);
  return JSON.parse(stdout);
}

const pick = (list, ...keys) => list.map((item) => keys.map((key) => item[key]).join(' '));

async function checkEveryBinding(flags) {
  const [program] = manifest(['all.wgsl', ...flags], { cwd: project({ 'all.wgsl': EVERY_BINDING }) }).programs;
  await createPipelines(gpu, program);
  assert.deepEqual(pick([program], 'name', 'kind', 'file', 'varyingSlots', 'features'), ['all render all.wgsl 2 clip-distances']);
  assert.deepEqual(pick(program.entryPoints, 'stage', 'name'), ['vertex place', 'fragment paint']);
  assert.deepEqual(pick(program.bindings, 'name', 'group', 'binding', 'kind', 'visibility'), [
    'tint 0 0 uniform 7', 'offsets 0 1 read-only-storage 7', 'hits 0 2 storage 6', 'layers 1 0 texture 7',
    'smoothly 1 1 sampler 7', 'shadow 1 2 texture 7', 'nearer 1 3 sampler 7', 'ids 1 4 texture 7',
    'trace 3 0 storage-texture 6', 'video 3 1 external-texture 7',
  ]);
  assert.deepEqual(pick(program.attributes, 'name', 'location', 'format', 'stepMode'), ['uv 0 float32x2 vertex', 'layer 3 sint32 vertex']);
  assert.deepEqual(pick(program.varyings, 'location', 'components', 'interpolation'), ['0 2 perspective', '2 1 flat']);
  assert.deepEqual(pick(program.targets, 'name', 'location', 'type'), ['color 0 vec4f', 'id 2 u32']);
  assert.deepEqual(pick(program.overrides, 'name', 'id', 'key', 'type', 'hasDefault'), ['gain  gain f32 false', 'steps 7 7 u32 true']);
  assert.deepEqual([program.inputs, program.uniformBlock], [[], null]);
}

await suite({
  'every kind of binding': () => checkEveryBinding([]),
  'every kind of binding, minified': () => checkEveryBinding(['--minify']),

  async "a WGSL file's samplers and textures filter only where they can and need to"() {
    const source = `
      @group(0) @binding(0) var depth: texture_depth_2d; @group(0) @binding(1) var forDepth: sampler;
      @group(0) @binding(2) var ids: texture_2d<u32>; @group(0) @binding(3) var forIds: sampler;
      @group(0) @binding(4) var image: texture_2d<f32>; @group(0) @binding(5) var forImage: sampler;
      @group(0) @binding(6) var loaded: texture_2d<f32>;
      fn inner(s: sampler, t: texture_depth_2d) -> f32 { return textureSampleLevel(t, s, vec2f(), 0); }
      fn outer(s: sampler) -> f32 { return inner(s, depth); }
      fn corner(t: texture_2d<f32>) -> vec4f { return textureLoad(t, vec2(0), 0); }
      @vertex fn place() -> @builtin(position) vec4f {
        let gathered = vec4f(textureGather(0, ids, forIds, vec2f())) + textureGather(0, image, forImage, vec2f());
        return outer(forDepth) * gathered + corner(image) + corner(loaded);
      }`;
    const [program] = manifest(['a.wgsl'], { cwd: project({ 'a.wgsl': source }) }).programs;
    await createPipelines(gpu, program);
    assert.deepEqual(program.bindings.map(({ texture, sampler }) => texture?.sampleType ?? sampler.type),
      ['depth', 'non-filtering', 'uint', 'non-filtering', 'float', 'filtering', 'unfilterable-float']);
  },

  async 'a renderFn has its inputs and its block'() {
    const [program] = manifest(['examples/lit.ts', '--minify']).programs;
    await createPipelines(gpu, program);
    assert.deepEqual(pick([program], 'name', 'file', 'line'), ['lit examples/lit.ts 10']);
    assert.deepEqual(pick(program.inputs, 'name', 'type').sort(), ['model mat4x4f', 'time f32', 'viewProj mat4x4f']);
    assert.deepEqual(pick([program.uniformBlock], 'group', 'binding'), ['0 0']);
    assert.deepEqual(pick(program.targets, 'name', 'type'), ['color vec4f']);
  },

  'the file on disk is what --json prints, and lists its neighbours'() {
    const cwd = project({ 'a.ts': kernel('fill') });
    const printed = manifest(['a.ts', '-o', 'out', '--map', '--host', 'js'], { cwd });
    assert.deepEqual(JSON.parse(readFileSync(join(cwd, 'out/manifest.json'))), printed);
    assert.deepEqual(printed.programs[0].files, ['fill.wgsl', 'fill.wgsl.map', 'fill.js', 'fill.d.ts']);
    assert.equal(readFileSync(join(cwd, 'out/fill.wgsl'), 'utf8'), printed.programs[0].code);
  },

  'a diagnostic has its position, whatever the path holds'() {
    const name = 'quote"back\\slash é.wgsl';
    const { diagnostics } = manifest([name], { cwd: project({ [name]: 'fn f() {\n  /* 😀 */ g();\n}' }) }, 1);
    assert.deepEqual(pick(diagnostics, 'severity', 'file', 'line', 'column'), [`error ${name} 2 12`]);
  },

  "the survey accepts the benchmark's programs"() {
    const { status, stdout } = execute(process.execPath, ['scripts/survey.mjs', 'bench/programs', '--quiet']);
    assert.equal(status, 0, stdout);
    assert.match(stdout, /^roots: 10 accepted by Dawn, 0 rejected; 0 errors$/m);
  },
});
