// At each limit of WGSL or WebGPU, Dawn makes the pipeline. One step past it, the compiler says why it cannot.
import assert from 'node:assert/strict';
import { compile, HEADER } from '../eval/compile.mjs';
import { checked, device, nagaErrors, project, suite, tercet } from '../rig.mjs';

const list = (count, item, separator = ', ') => Array.from({ length: count }, (_, i) => item(i)).join(separator);
const running = (body, before = '') => `${before}\nroot.createGuardedComputePipeline(() => { 'use gpu'; ${body} });`;

const varyings = (builtins, outputs = '', values = '') => (count) => `
  const vertex = tgpu.vertexFn({ in: { i: d.builtin.vertexIndex }, out: { at: d.builtin.position, ${outputs} ${list(count, (i) => `v${i}: d.vec4f`)} } })(({ i }) => {
    'use gpu';
    return { at: d.vec4f(i), ${values} ${list(count, (i) => `v${i}: std.sin(d.vec4f(i, i + 1, i + 2, i + 3).mul(${i + 1}))`)} };
  });
  const fragment = tgpu.fragmentFn({ in: { ${list(builtins.length, (i) => `b${i}: d.builtin.${builtins[i]}`)}, ${list(count, (i) => `v${i}: d.vec4f`)} }, out: d.vec4f })((v) => {
    'use gpu';
    return ${list(count, (i) => `std.sin(v.v${i})`, ' * ')} * ${list(builtins.length, (i) => `d.f32(v.b${i})`, ' * ')};
  });
  root.createRenderPipeline({ vertex, fragment, targets: { format: 'rgba8unorm' } });`;

const LIMITS = {
  parameters: [255, /256 parameters/, (count) =>
    running(`out.$ = f(${list(count, () => 'out.$')});`, `const f = (${list(count, (i) => `a${i}`)}) => { 'use gpu'; return ${list(count, (i) => `a${i}`, '+')}; };`)],
  members: [16383, /16384 members/, (count) => running('out.$ = b.$.a1;', `const b = root.createReadonly(d.struct({ ${list(count, (i) => `a${i}: d.f32`)} }));`)],
  cases: [16382, /16384 cases/, (count) => running(`switch (d.i32(out.$)) { ${list(count, (i) => `case ${i}:`, '')} out.$++; }`)],
  elements: [16384, /takes 65540 bytes/, (count) => running('out.$ = table[d.u32(out.$)];', `const table = Array.from({ length: ${count} }, (_, i) => i);`)],
  'an array in a variable': [16384, /takes 65540 bytes/, (count) => running(`const a = d.arrayOf(d.f32, ${count})(); a[d.u32(out.$)]++; out.$ = a[1];`)],
  'varyings beside builtins of both stages': [14, /varyings need 15 slots/,
    varyings(['frontFacing', 'sampleIndex'], 'clip: d.builtin.clipDistances,', 'clip: [1, 1, 1, 1, 1, 1, 1, d.f32(i)],')],
  "varyings beside a subgroup's builtins": [14, /varyings need 15 slots/, varyings(['subgroupSize', 'subgroupInvocationId'])],
  "numbers in a host's array": [(1 << 20) - 1, /too many to read for each draw/, (count) => `import { cpu } from 'tercet';
    export let big = d.arrayOf(d.f32, ${count})(JSON.parse('')), at = d.u32(0); ${running('out.$ = cpu(big[at]);')}`],
};

const tests = {};
for (const [name, [most, message, sourceOf]] of Object.entries(LIMITS)) {
  tests[name] = async () => {
    const { programs, stderr } = await compile(sourceOf(most));
    assert.deepEqual([programs.length, stderr], [1, '']);
    const cwd = project({ 'main.ts': HEADER + sourceOf(most + 1) });
    assert.match(tercet(['check', 'main.ts'], { cwd }).stderr, new RegExp(`^main.ts:\\d+:\\d+: .*${message.source}`));
  };
}

// Dawn takes minutes over so many overrides, so it is asked about the last id alone.
tests.overrides = async () => {
  const build = (count) => tercet(['build', 'main.ts'], { cwd: project({ 'main.ts': `${HEADER}
    export let rows = d.arrayOf(d.arrayOf(d.u32, 256), 255)(JSON.parse('')), rest = d.arrayOf(d.u32, ${count - 256 * 255})(JSON.parse(''));
    ${running('out.$ = d.f32(rest[d.u32(out.$)]); for (const row of tgpu.unroll(std.range(255))) out.$ += d.f32(rows[row][d.u32(out.$)]);')}` }) });
  const last = build(65536).stdout.match(/^@id\(.*$/gm).at(-1);
  assert.match(last, /^@id\(65535\)/);
  const gpu = await device({ execute: false });
  const create = (code) => checked(gpu, () => gpu.createShaderModule({ code }));
  await create(last);
  await assert.rejects(create(last.replace('65535', '65536')), /65535/);
  assert.match(build(65537).stderr, /^main.ts:\d+:\d+: .*too many numbers of the app become overrides/);
};

const UNIFORMS = ['array<f32, 4>', 'array<vec2f, 2>', 'array<vec3f, 2>', 'array<mat2x2f, 2>', 'array<Small, 2>', 'array<Wide, 2>', 'Small'].flatMap((type) => [
  `alias U = ${type};`,
  `struct U { a: f32, b: ${type} }`,
  `struct U { a: ${type}, b: f32 }`,
  `struct U { a: f32, @align(16) b: ${type}, @align(16) c: f32 }`,
]).map((declaration) => `struct Small { a: f32 } struct Wide { @size(16) a: f32 } ${declaration}
  @group(0) @binding(0) var<uniform> u: U; @group(0) @binding(1) var<storage, read_write> out: U;
  @compute @workgroup_size(1) fn main() { out = u; }`);

tests['a uniform gets a warning exactly where naga refuses its layout'] = () => {
  const cwd = project(Object.fromEntries(UNIFORMS.map((code, i) => [`${i}.wgsl`, code])));
  const { programs, diagnostics } = JSON.parse(tercet(['build', '--json', ...UNIFORMS.map((_, i) => `${i}.wgsl`)], { cwd }).stdout);
  const refused = nagaErrors(programs.map(({ code }) => code)).flatMap((error, i) => (error ? [programs[i].file] : []));
  assert(refused.length > 0 && refused.length < UNIFORMS.length);
  assert.deepEqual(diagnostics.map(({ file }) => file), refused);
};

await suite(tests);
