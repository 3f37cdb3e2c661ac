// What a program is made of: entry points, bindings, holes and kept names.
import assert from 'node:assert/strict';
import { suite } from '../rig.mjs';
import { compile, HEADER, programsOf } from './compile.mjs';

const only = async (source, ...flags) => {
  const programs = await programsOf(source, ...flags);
  assert.equal(programs.length, 1);
  return programs[0];
};

const compute = (body) => `root.createComputePipeline({ compute: tgpu.computeFn({ workgroupSize: [1] })(() => { 'use gpu'; ${body} }) });`;
const places = ({ bindings }) => Object.fromEntries(bindings.map(({ name, group, binding }) => [name, `${group}.${binding}`]));
const holes = ({ overrides }) => overrides.map(({ name, type }) => `${name}: ${type}`).sort();

const refuses = (source, line, text) => async () => {
  const { errors, stderr } = await compile(source);
  assert.deepEqual(errors.map((error) => error.line), [line], stderr);
  assert(stderr.includes(text), stderr);
};

const boids = (naming) => `const Boid = d.struct({ position: d.vec3f, velocity: d.vec3f })${naming};
  const boids = root.createReadonly(d.arrayOf(Boid, 100));
  const wind = d.vec3f(1, 2, 3);
  const alignment = () => { 'use gpu'; return std.dot(boids.$[0].velocity, std.normalize(wind)); };
  export const code = tgpu.resolve([alignment]);`;

await suite({
  async 'a choice under `cpu(…)` that the app changes gets a warning'() {
    const source = (value) => `import { cpu } from 'tercet'; let mode = 'a', level = 1.5;
      onclick = () => { mode = 'b'; level++; }; ${compute(`out.$ = ${value};`)}`;
    assert.match((await compile(source("cpu(mode === 'a' ? level : 2)"))).stderr, /warning: `mode` chooses the shader once/);
    assert.equal((await compile(source("mode === 'a' ? cpu(level) : 2"))).stderr, '');
  },

  async 'an exported `let` of several types is an input of the type that it starts with'() {
    const program = await only(`export let tint: number | d.v4f = d.vec4f(1); ${compute('out.$ = std.length(tint);')}`);
    assert.deepEqual(holes(program), ['w', 'x', 'y', 'z'].map((letter) => `tint.${letter}: f32`));
  },

  async 'modules that read a setting as they load share its variants'() {
    const reader = (i) => `import { settings } from './settings.ts';
      export const pick${i} = { low: () => { 'use gpu'; return ${i}; }, high: () => { 'use gpu'; return 1${i}; } }[settings.quality];`;
    const programs = await programsOf({
      'main.ts': `${HEADER} import { pick1 } from './1.ts'; import { pick2 } from './2.ts'; ${compute('out.$ = pick1() + pick2();')}`,
      'settings.ts': "export const settings = { quality: 'low' }; onclick = () => { settings.quality = 'high'; };",
      '1.ts': reader(1),
      '2.ts': reader(2),
    });
    assert.equal(programs.length, 2);
  },

  async 'an array that the app replaces gets a warning, unless its replacements are known'() {
    const source = (list) => `import { cpu } from 'tercet'; let weights = [1.5, 2];
      onclick = () => { weights = ${list}; }; ${compute('for (const weight of weights) out.$ += cpu(weight);')}`;
    assert.match((await compile(source('load()'))).stderr, /the app replaces `weights`, .* first length, 2/);
    assert.doesNotMatch((await compile(source('[3, 4]'))).stderr, /replaces/);
  },

  async 'the values that a property has at two moments are two holes'() {
    const program = await only(`const light = { power: 1.5 }, first = tgpu.slot(light.power); light.power *= 2;
      onclick = () => light.power++; ${compute('out.$ = light.power + first.$;')}`);
    assert.deepEqual(holes(program), ['light.power: f32', 'light.power_2: f32']);
  },

  async 'a resource that is read while the app starts is first taken to be the one that it still has'() {
    const programs = await programsOf(`let sum = root.createMutable(d.f32); const held = sum;
      onresize = () => { sum = root.createMutable(d.f32); }; ${compute('sum.$ += 1; out.$ = held.$;')}`);
    assert.deepEqual(programs.map(({ bindings }) => bindings.length), [2, 3]);
  },

  async 'a small function minifies to 150 bytes, with its normalisation folded'() {
    const { code } = await only(boids(''), '--minify');
    assert(code.length <= 150, `${code.length} bytes: ${code}`);
    assert.doesNotMatch(code, /normalize|Boid|position|velocity|boids|alignment|wind/);
  },

  async '`$name` keeps a struct and its members, and nothing else'() {
    const { code } = await only(boids(".$name('Boid')"), '--minify');
    assert.match(code, /struct Boid\{position:vec3f,velocity:vec3f\}/);
    assert.doesNotMatch(code, /boids|alignment|wind/);
  },

  async 'groups and bindings are numbered as TypeGPU numbers them'() {
    const program = await only(`const [a, b, c] = [root.createUniform(d.f32), root.createUniform(d.f32), root.createUniform(d.f32)];
      const free = tgpu.bindGroupLayout({ gap: null, late: { uniform: d.f32 }, unused: { sampler: 'filtering' } });
      const fixed = tgpu.bindGroupLayout({ early: { storage: d.arrayOf(d.f32) } });
      fixed.$idx(0);
      ${compute('out.$ = a.$ + b.$ * c.$ + free.$.late + fixed.$.early[0];')}`);
    assert.deepEqual(places(program), { b: '1.0', c: '1.1', a: '1.2', out: '1.3', late: '2.1', unused: '2.2', early: '0.0' });
  },

  async 'two slots that hold one resource share its binding'() {
    const program = await only(`const from = tgpu.slot(out), to = tgpu.mutableAccessor(d.f32, out); ${compute('to.$ = from.$ + 1;')}`);
    assert.equal(program.bindings.length, 1);
  },

  async 'host values are holes, typed by annotation, initialiser, cast or use'() {
    const program = await only(`export let count = 4, gain = 1, half = 0.5, on = true, size = d.vec2u(1, 2);
      const tint: d.v2f = load(); const slider = document.querySelector('input'); const light = { far: 9, near: 1 };
      onclick = () => { light.near = 2; };
      ${compute('for (let i = 0; i < count; i++) if (on) out.$ += gain * out.$ + half * i + size.x + tint.y + d.f32(slider.value) + light.far * light.near;')}`);
    assert.deepEqual(holes(program).filter((hole) => !/size\.y|tint\.x/.test(hole)),
      ['count: i32', 'gain: f32', 'half: f32', 'light.near: f32', 'on: bool', 'size.x: u32', 'slider.value: f32', 'tint.y: f32']);
  },

  async "a package's own state is no constant, but its settings are"() {
    const [program] = await programsOf({
      'main.ts': `${HEADER}import { signal, SETTINGS } from 'state';
        const [read, write] = signal(0.5); onclick = () => write(2); const level = read(); ${compute('out.$ = level * SETTINGS.gain;')}`,
      'node_modules/state/package.json': '{ "main": "index.js" }',
      'node_modules/state/index.js': `export const SETTINGS = { gain: 3 };
        export function signal(first) { const cell = { now: first }; return [() => cell.now, (next) => { cell.now = next; }]; }`,
    });
    assert.deepEqual(holes(program), ['level: f32']);
  },

  async 'a hole is named as the GPU code spells it'() {
    const program = await only(`function makeScene() { const lamp = { power: 1.5 }; return { lamp, lamps: [lamp] }; }
      const scene = makeScene(), { lamp: sun } = scene; onclick = () => { sun.power++; };
      ${compute('out.$ = scene.lamps[0].power + sun.power;')}`);
    assert.deepEqual(holes(program), ['scene.lamps.0.power: f32']);
  },

  async 'a number that meets only integers is a float if the app gives it a fraction'() {
    const types = { 't = now / 1000': 'f32', 't += step * 0.001': 'f32', 't *= 0.9': 'f32', 't /= 2': 'f32', 't = on ? -0.5 : 1': 'f32',
      't++': 'u32', 't = Math.floor(now / 2)': 'u32', 't = (now / 2) | 0': 'u32' };
    const programs = await programsOf(Object.keys(types).map((write) => `{ let t = 1; on(() => { ${write}; });
      root.createGuardedComputePipeline((x) => { 'use gpu'; out.$ = x + t; }); }`).join('\n'));
    assert.deepEqual(programs.map(({ overrides }) => overrides[0].type), Object.values(types));
  },
  async 'a number that meets an integer and later a float is a float'() {
    const program = await only(`export let n = 4; const scaled = (x: number) => { 'use gpu'; return x * n; };
      ${compute('for (let i = 0; i < n; i++) out.$ = scaled(out.$);')}`);
    assert.deepEqual(holes(program), ['n: f32']);
  },

  async 'unknown lengths: a storage array is runtime-sized, and a workgroup is sized by a hole'() {
    const program = await only(`const n = root.device.limits.maxComputeWorkgroupSizeX;
      const data = root.createMutable(d.arrayOf(d.f32, n)), tile = tgpu.workgroupVar(d.arrayOf(d.f32, n));
      root.createComputePipeline({ compute: tgpu.computeFn({ workgroupSize: [n] })(() => { 'use gpu'; tile.$[0] = 1; data.$[1] = tile.$[0] + data.$.length; }) });`);
    assert.match(program.code, /array<f32>/);
    assert.deepEqual(holes(program), ['n: u32']);
  },

  async 'attributes and varyings of plain functions'() {
    const program = await only(`const mesh = tgpu.vertexLayout(d.disarrayOf(d.unstruct({ at: d.float32x2, paint: d.unorm8x4 })));
      const crowd = tgpu.vertexLayout(d.arrayOf(d.u32), 'instance');
      root.createRenderPipeline({
        attribs: { ...mesh.attrib, kind: crowd.attrib },
        vertex: (input) => { 'use gpu'; input.at.x += 1; return { $position: d.vec4f(input.at, 0, 1), kind: input.kind, paint: input.paint }; },
        fragment: ({ paint, kind, $frontFacing }) => { 'use gpu'; if ($frontFacing) return { albedo: std.sqrt(paint), id: kind, $fragDepth: 0.5 }; std.discard(); },
      });`);
    assert.deepEqual(program.attributes.map(({ name, format, stepMode }) => [name, format, stepMode]),
      [['at', 'float32x2', 'vertex'], ['kind', 'uint32', 'instance'], ['paint', 'unorm8x4', 'vertex']]);
    assert.deepEqual(program.targets.map(({ name, type }) => [name, type]), [['albedo', 'vec4f'], ['id', 'u32']]);
  },

  async 'entry functions in WGSL, a template, a snippet and a declaration'() {
    const programs = await programsOf(`const { declare, rawCodeSnippet } = tgpu['~unstable'];
      const tint = tgpu.accessor(d.vec4f, d.vec4f(1)), twice = declare('fn twice(x: f32) -> f32 { return x * 2; }');
      const fragment = tgpu.fragmentFn({ in: { uv: d.vec2f }, out: d.vec4f })\`{ return tint * in.uv.x; }\`.$uses({ tint });
      const drawn = root.createRenderPipeline({ vertex: common.fullScreenTriangle, fragment });
      const half = rawCodeSnippet('out * 0.5', d.f32).$uses({ out }), read = tgpu.fn([], d.f32)(() => half.$);
      const text = tgpu.resolve({ template: 'decl @compute @workgroup_size(size) fn main() { out = twice(read()); }', externals: { decl: twice, out, read, size: 8 } });`, '--minify');
    assert.deepEqual(programs.map(({ kind }) => kind), ['render', 'compute']);
    assert.match(programs[1].code, /fn main\(/);
  },

  'a builtin in the wrong stage': refuses(`export const main = tgpu.computeFn({ workgroupSize: [1], in: { at: d.builtin.position } })(() => {});`, 4, '`position`'),
  'a varying that is never given': refuses(`const fragment = tgpu.fragmentFn({ in: { normal: d.vec3f }, out: d.vec4f })(() => d.vec4f());
    root.createRenderPipeline({ vertex: common.fullScreenTriangle, fragment });`, 5, '`normal`'),
  'no position': refuses(`root.createRenderPipeline({ vertex: () => { 'use gpu'; return { uv: d.vec2f() }; } });`, 4, '$position'),
  'a derivative under a varying condition': refuses(`root.createRenderPipeline({ vertex: common.fullScreenTriangle, fragment: ({ uv }) => { 'use gpu';
    if (uv.x > 0.5) return d.vec4f(
      std.dpdx(uv.y));
    return d.vec4f(); } });`, 6, 'uniform'),
  ...Object.fromEntries([
    ['d.arrayOf(d.align(16, d.f32), 2)', 'a size or an alignment'],
    [`d.interpolate('flat, centroid', d.f32)`, 'no interpolation'],
    ['d.invariant(d.vec4f)', 'only the position'],
  ].map(([schema, text]) => [schema, refuses(compute(`out.$ = d.sizeOf(${schema});`), 4, text)])),
  "WGSL's name for a schema": refuses(compute('out.$ = vec2f().x;'), 4, 'did you mean `d.vec2f`?'),
  'booleans in a buffer': refuses(`const flags = root.createUniform(d.struct({ on: d.bool }));\n${compute('if (flags.$.on) out.$ = 1;')}`, 5, 'booleans'),
});
