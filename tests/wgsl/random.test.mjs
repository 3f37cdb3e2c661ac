// Random modules, of which Dawn and the compiler must accept the same ones: node tests/wgsl/random.test.mjs [SEED]
// builds: checked
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { device, suite } from '../rig.mjs';
import { checkAgreement, chooser, minifyAll, readCases } from './judge.mjs';

const { below, pick } = chooser(Number(process.argv[2] ?? 1));
const repeat = (count, make) => Array.from({ length: count }, make);

// ---- Calls of every operator, builtin and constructor

const table = readFileSync('src/ir/ops.def', 'utf8');
const names = [...table.matchAll(/^OP\(\w+, "([^"]+)"/gm)].map(([, name]) => name);
const SIGNS = names.filter((name) => /^\W/.test(name));
const TEXTURE_BUILTINS = names.filter((name) => /^texture(?!Barrier)/.test(name));
const CALLEES = names.filter((name) => /^\w/.test(name) && !TEXTURE_BUILTINS.includes(name));
const CONSTRUCTORS = 'f32 i32 u32 bool f16 vec2 vec3 vec4 vec2f vec3u vec2<bool> mat2x2 mat2x2h array array<u32,2>'.split(' ');
const CASTS = ['f32', 'u32', 'vec2h', 'vec2i'].map((type) => `bitcast<${type}>`);
const SCALARS = ['1', '2', '0', '-1', '0.5', '3u', '2i', '1f', '1h', 'true', 'i', 'u', 'f', 'h', 'b'];
const TEXTURES = `1d<f32> 2d<f32> 2d<u32> 2d_array<f32> 3d<f32> cube<f32> cube_array<i32> multisampled_2d<f32> external
  depth_2d depth_2d_array depth_cube depth_multisampled_2d storage_2d<r32uint,read_write> storage_1d<rgba8unorm,write>
  storage_2d_array<r32float,read>`.split(/\s+/);
const SHAPES = [(s) => s, (s) => s, (s) => `vec2(${s})`, (s) => `vec3(${s})`, (s) => `vec4(${s})`,
  (s) => `mat2x2(vec2(${s}), vec2(1))`, (s) => `mat2x3(vec3(${s}), vec3(1))`];

function inFunction(expression, texture = '2d<f32>') {
  const statement = /^(textureStore|atomicStore|\w+Barrier)/.test(expression) ? expression : `let r = ${expression}`;
  return `enable f16, subgroups; var<workgroup> w: atomic<i32>;
    fn test(i: i32, u: u32, f: f32, h: f16, b: bool, t: texture_${texture}, s: sampler, c: sampler_comparison) {
      ${statement};
    }`;
}

/** Mostly alike, since most calls that are valid have such arguments. */
function operands(count) {
  const [shape, scalar] = [pick(SHAPES), pick(SCALARS)];
  return repeat(count, () => (below(5) ? shape : pick(SHAPES))(below(2) ? scalar : pick(SCALARS)));
}

function call() {
  if (!below(4)) return inFunction(below(6) ? operands(2).join(` ${pick(SIGNS)} `) : `${pick(SIGNS)} ${operands(1)}`);
  const callee = pick(below(4) ? CALLEES : [...CONSTRUCTORS, ...CASTS]);
  if (callee.startsWith('atomic')) return inFunction(`${callee}(&w, ${repeat(below(3), () => pick(SCALARS))})`);
  return inFunction(`${callee}(${operands(pick([1, 1, 1, 2, 2, 3, 4]))})`);
}

function textureCall() {
  const callee = pick(TEXTURE_BUILTINS);
  const shape = pick([SHAPES[0], SHAPES[2], SHAPES[2], SHAPES[3]]);
  const sampler = /Sample[^s]|Sample$|Gather/.test(callee) ? [callee.includes('Compare') ? 'c' : 's'] : [];
  const coordinates = /Num|Dim/.test(callee) ? [] : [shape(pick(['1', '1', 'f', 'u']))];
  const rest = repeat(pick([0, 0, 1, 1, 2, 3]), () => pick(['1', '1', 'u', 'f', shape('1'), 'vec4(1)']));
  const component = callee === 'textureGather' && below(2) ? ['1'] : [];
  return inFunction(`${callee}(${[...component, 't', ...sampler, ...coordinates, ...rest]})`, pick(TEXTURES));
}

// ---- Control flow around a collective op

function value(scope) {
  const leaf = () => pick(['1', 'a', 'a', 'b', 'b', 'v.x', 'v[a]', 'same', 'same', ...scope.values]);
  if (scope.calls && !below(6)) return `helper(${leaf()}, &${pick(['a', 'b'])})`;
  return below(5) ? leaf() : `${leaf()} + ${leaf()}`;
}

const condition = (scope) => repeat(below(5) ? 1 : 2, () => `(${value(scope)} > 0)`).join(pick([' && ', ' || ']));
const block = (scope) => repeat(below(3) + 1, () => statement({ ...scope, depth: scope.depth + 1 })).join(' ');

function statement(scope) {
  const inLoop = { ...scope, jumps: [...scope.jumps, 'break', 'continue'] };
  const assignment = () => `${pick(['a', 'b', 'v.x', 'v[b]', ...scope.targets])} = ${value(scope)};`;
  const simple = [assignment, assignment, assignment, () => scope.collective, () => `if ${condition(scope)} { ${pick(scope.jumps)}; }`];
  const nested = [
    () => `if ${condition(scope)} { ${block(scope)} }`,
    () => `if ${condition(scope)} { ${block(scope)} ${pick(['', `${pick(scope.jumps)};`])} } else { ${block(scope)} }`,
    () => `while ${condition(scope)} { ${block(inLoop)} }`,
    () => `loop { ${block(inLoop)} ${pick(['', 'break;'])} continuing { ${assignment()} break if ${condition(scope)}; } }`,
    () => `switch ${value(scope)} { case 1 { ${block({ ...scope, jumps: [...scope.jumps, 'break'] })} } default { ${block(scope)} } }`,
  ];
  return pick(scope.depth < 3 && below(2) ? nested : simple)();
}

function flow() {
  const collective = pick(['workgroupBarrier();', 'workgroupBarrier();', '_ = subgroupElect();']);
  const helper = { depth: 0, collective: pick(['', collective]), jumps: ['return a'], targets: ['*p'], values: ['n', '*p', '1'] };
  const main = { depth: 0, collective, jumps: ['return'], targets: [], calls: true };
  main.values = [pick(['lane', 'lane', 'hidden', 'group', 'subgroupAdd(same)', 'subgroupAdd(lane)'])];
  const locals = 'var a = 0u; var b = 0u; var v = vec2u();';
  return `enable subgroups; @group(0) @binding(0) var<uniform> same: u32; var<private> hidden: u32;
    fn helper(n: u32, p: ptr<function, u32>) -> u32 { ${locals} ${block(helper)} return ${value(helper)}; }
    @compute @workgroup_size(8) fn main(@builtin(local_invocation_index) lane: u32, @builtin(subgroup_id) group: u32) {
      ${locals} ${block(main)} ${block(main)} if ${condition(main)} { ${collective} }
    }`;
}

// ---- Valid modules with one token dropped, doubled or replaced, or cut short

const valid = readCases('valid').map(({ code }) => code.match(/[\p{XID_Continue}.]+|\s+|./gsu));

function mutant() {
  const tokens = [...pick(valid)];
  const at = tokens.length - 1 - below(Math.min(tokens.length, 100));
  if (!below(8)) return tokens.slice(0, at).join('');
  tokens[at] = pick(['', `${tokens[at]} ${tokens[at]}`, pick(tokens), pick(pick(valid))]);
  return tokens.join('');
}

const gpu = await device({ execute: false });
const tests = {};
for (const [make, count] of [[call, 1200], [textureCall, 1000], [flow, 400], [mutant, 600]]) {
  const modules = repeat(count, make);
  const results = minifyAll(modules);
  modules.forEach((code, i) => (tests[`${make.name} ${i}`] = () => checkAgreement(gpu, code, results[i])));
  const share = results.filter(({ error }) => error).length / count;
  tests[`${make.name} gives both kinds`] = () => assert(share > 0.1 && share < 0.97, `${share} are invalid`);
}
await suite(tests);
