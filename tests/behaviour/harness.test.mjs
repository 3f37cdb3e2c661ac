// The harness itself: it must accept each kind of module unchanged and minified, and notice one changed operator.
import assert from 'node:assert/strict';
import { device, suite, tercet } from '../rig.mjs';
import { difference, isTelling, observe } from './harness.mjs';

const gpu = await device();

const MODULES = {
  'buffers with padding and a runtime-sized array': `
    alias Scale = f32;
    const COUNT = 2;
    struct Item { @size(32) weight: Scale, basis: mat3x3f, cells: array<vec2u, COUNT> }
    struct Items { total: atomic<u32>, items: array<Item> }
    override gain: f32;
    @group(1) @binding(3) var<storage, read_write> all: Items;
    @group(0) @binding(0) var<uniform> unused: f32;
    @compute @workgroup_size(4) fn main(@builtin(local_invocation_index) i: u32) {
      all.items[i].weight = all.items[i].basis[1].y * gain /* here */ + f32(all.items[i].cells[1].y);
      atomicAdd(&all.total, 1);
    }`,
  'textures of each shape': `
    @group(0) @binding(0) var line: texture_1d<f32>;
    @group(0) @binding(1) var layers: texture_2d_array<u32>;
    @group(0) @binding(2) var volume: texture_3d<i32>;
    @group(0) @binding(3) var sky: texture_cube<f32>;
    @group(0) @binding(4) var shadow: texture_depth_2d;
    @group(0) @binding(5) var smoothly: sampler;
    @group(0) @binding(6) var compares: sampler_comparison;
    @group(0) @binding(7) var many: texture_multisampled_2d<f32>;
    @group(0) @binding(8) var out: texture_storage_2d<rgba16float, write>;
    @compute @workgroup_size(4, 4) fn main(@builtin(global_invocation_id) id: vec3u) {
      let lit = textureSampleCompareLevel(shadow, compares, vec2f(id.xy) / 4, 0.5);
      let sum = textureLoad(line, id.x, 0) + vec4f(textureLoad(layers, id.xy, 1, 0)) + vec4f(textureLoad(volume, id, 0));
      textureStore(out, id.xy, sum + textureLoad(many, id.xy, 0) + textureSampleLevel(sky, smoothly, vec3f(id) - 1, 0) /* here */ + lit);
    }`,
  'a vertex entry alone': `
    struct Out { @builtin(position) position: vec4f, @location(2) @interpolate(flat) id: u32, @location(0) uv: vec2f }
    @group(0) @binding(0) var<uniform> view: mat4x4f;
    @vertex fn main(@location(1) position: vec3f, @location(0) id: u32) -> Out {
      return Out(view * vec4f(position, 1), id, position.xy /* here */ + position.z);
    }`,
  'a fragment entry with several targets and a depth': `
    struct Out { @location(0) color: vec4f, @location(2) id: vec2u, @builtin(frag_depth) depth: f32 }
    @fragment fn main(@location(3) uv: vec2f, @location(1) @interpolate(flat) id: i32) -> Out {
      return Out(vec4f(uv, 0, 1), vec2u(u32(id)), 0.5 /* here */ + uv.x / 4);
    }`,
};

async function check(code) {
  const expected = await observe(gpu, code);
  assert.ok(expected.length && expected.every(isTelling));
  assert.equal(difference(expected, await observe(gpu, tercet(['minify', '-'], { input: code }).stdout, { like: code })), null);
  assert.match(difference(expected, await observe(gpu, code.replace('/* here */ +', '-'))), /number \d+ of/);
}

const USES_A_BINDING = `
  @group(0) @binding(0) var<uniform> a: f32;
  @fragment fn main() -> @location(0) vec4f { _ = a; return vec4f(1); }`;

await suite({
  ...Object.fromEntries(Object.entries(MODULES).map(([name, code]) => [name, () => check(code)])),
  async 'a constant colour shows no work'() {
    assert.ok(!isTelling((await observe(gpu, USES_A_BINDING))[0]));
  },
  async 'a binding that is no longer used is a difference'() {
    const without = await observe(gpu, USES_A_BINDING.replace('_ = a;', ''));
    assert.match(difference(await observe(gpu, USES_A_BINDING), without), /uses the bindings/);
  },
  async 'a pair may be drawn together, whatever its varyings'() {
    const pair = (location) => `
      struct V { @builtin(position) p: vec4f, @location(${location}) c: vec4f }
      @vertex fn vertices(@location(0) p: vec2f) -> V { return V(vec4f(p, 0, 1), p.xyxy); }
      @fragment fn fragments(v: V) -> @location(0) vec4f { return v.c; }`;
    const [one, other] = [await observe(gpu, pair(0), { drawsTogether: true }), await observe(gpu, pair(5), { drawsTogether: true })];
    assert.ok(one.length === 1 && isTelling(one[0]));
    assert.equal(difference(one, other), null);
  },
});
