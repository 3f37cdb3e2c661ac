// Resources without a layout are numbered as TypeGPU numbers them, in each kind of statement. The judge is the shader
// that the real package writes for the same source.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { project, tally, tercet } from '../rig.mjs';
import { record } from './compare.mjs';

const PRELUDE = `import { d, std, tgpu } from 'typegpu';
const root = await tgpu.init();
const Pair = d.struct({ p: d.f32, q: d.f32 }), List = d.arrayOf(d.f32, 8);
const list = root.createMutable(List), pairs = root.createMutable(d.arrayOf(Pair, 8)), total = root.createMutable(d.f32);
const state = root.createMutable(d.struct({ x: d.f32, v: d.vec2f, count: d.atomic(d.u32) }));
const given = root.createReadonly(List), more = root.createReadonly(List), gain = root.createUniform(d.f32), size = root.createUniform(d.vec2u);
const image = root.createTexture({ size: [4, 4], format: 'rgba8unorm' }).$usage('sampled').createView(d.texture2d(d.f32));
const plain = (p: number, q: number) => { 'use gpu'; return p + q + given.$[1]; };
const typed = tgpu.fn([d.f32], d.f32)((p) => p * gain.$);
const byText = tgpu.fn([], d.f32)\`() { return second + first[0]; }\`.$uses({ first: more, second: gain });`;

const STATEMENTS = [
  'list.$[i] = given.$[i];',
  'list.$[i] += gain.$ * given.$[i];',
  'list.$[size.$.x] = given.$[i];',
  'state.$.x = given.$[i];',
  'state.$.v.x = given.$[i];',
  'pairs.$[i].p = gain.$ + given.$[i];',
  'total.$ = given.$[i] + gain.$;',
  'total.$ += gain.$ + given.$[i];',
  'total.$ = plain(gain.$, list.$[i]);',
  'total.$ = typed(given.$[i]) + list.$[0];',
  'list.$[i] = byText() + given.$[i];',
  'std.atomicAdd(state.$.count, d.u32(given.$[i]));',
  'list.$[i] = std.select(gain.$, given.$[i], size.$.x > 0);',
  'list.$[i] = size.$.x > 0 ? gain.$ : given.$[i];',
  'list.$[i] = std.textureLoad(image.$, size.$, 0).x;',
  'list.$[i] = d.f32(given.$.length) + gain.$;',
  'total.$ = d.vec2f(gain.$, given.$[i]).x;',
  'pairs.$[i] = Pair({ q: gain.$, p: given.$[i] });',
  'const all = given.$; const scale = gain.$; total.$ = scale + all[i];',
  'for (const item of given.$) { total.$ += gain.$ + item; }',
  'for (let j = d.u32(gain.$); j < size.$.x; j++) { list.$[j] = given.$[j]; }',
  'for (let j = d.u32(0); j < 8; j += size.$.x) { list.$[j] = given.$[j] * d.f32(size.$.y); }',
  'for (let j = d.u32(0); j < 8; j += d.u32(typed(more.$[0]))) { list.$[j] = typed(1); }',
  'while (total.$ < gain.$) { total.$ += given.$[i]; }',
  'if (gain.$ > given.$[i] && size.$.x > 0) { list.$[i] = 1; } else { total.$ = 1; }',
];

const pipelines = STATEMENTS.map((text, n) =>
  `const p${n} = root.createGuardedComputePipeline((i) => { 'use gpu'; ${text} }); p${n}.dispatchThreads(1);`);
const entry = join(project({ 'index.ts': [PRELUDE, ...pipelines].join('\n') }), 'index.ts');
const { programs } = JSON.parse(tercet(['build', entry, '--json']).stdout);
const recorded = record(entry);

await tally(STATEMENTS, (text) => {
  const n = STATEMENTS.indexOf(text);
  const theirs = [...recorded.pipelines[n].code.matchAll(/@binding\((\d+)\) var(?:<[^>]*>)? (\w+)/g)];
  const ours = new Map(programs.find(({ name }) => name === `p${n}`).bindings.map(({ name, binding }) => [name, binding]));
  assert(theirs.length > 2);
  assert.deepEqual(theirs.map(([, , name]) => `${name} ${ours.get(name)}`), theirs.map(([, binding, name]) => `${name} ${binding}`));
});
