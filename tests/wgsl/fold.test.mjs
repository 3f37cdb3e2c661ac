// Every op that folds must fold to what Dawn computes at run time: node tests/wgsl/fold.test.mjs [SEED]
//
// Each call is written twice. Dawn runs it on numbers from a buffer. The compiler gets the same numbers through `let`,
// where the rules of run time hold, and must leave nothing but their results for Dawn to store.
// builds: checked
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { checked, device, suite } from '../rig.mjs';
import { chooser, minifyAll } from './judge.mjs';

const SAMPLES = 6;
const { below, pick } = chooser(Number(process.argv[2] ?? 1));

// A parameter is a kind of number and, after it, a vector's width or a matrix's columns and rows.
const KINDS = {
  f: ['f32', () => (below(257) - 128) / 32],
  p: ['f32', () => (below(128) + 1) / 32], // positive
  s: ['f32', () => (below(61) - 30.5) / 32], // smaller than 1, and never a tie when it is packed
  l: ['f32', () => (below(128) + 33) / 32], // larger than 1
  r: ['f32', () => (below(21) - 10) / 2], // on and between whole numbers
  i: ['i32', () => pick([0, 1, -1, 7, -13, 200, -200, 2 ** 31 - 1, -(2 ** 31), below(1 << 24) * 127])],
  u: ['u32', () => pick([0, 1, 5, 31, 32, 300, 2 ** 31, 2 ** 32 - 1, below(1 << 24) * 255])],
  n: ['u32', () => below(40)],
  e: ['i32', () => below(17) - 8],
  h: ['u32', () => (0x3000 + below(0x3000)) * 0x10000 + 0xb000 + below(0x3000)], // two normal halves
  b: ['bool', () => below(2)],
};

// The parameters of each call to try, and how many components its result has if not as many as the first of them.
const CALLS = {
  '+ - *': ['f3 f3', 'i2 i', 'u u'],
  '+ -': ['f23 f23'],
  '*': ['f23 f', 'f23 f2 > 3', 'f3 f23 > 2', 'f23 f42 > 43'],
  '/ %': ['f2 p', 'i4 i4', 'u4 u4'],
  '- ~': ['i2'],
  '-': ['f2'],
  '!': ['b2'],
  '<< >>': ['i4 n4', 'u4 n4'],
  '& | ^': ['i2 i2', 'u u'],
  '& |': ['b4 b4'],
  '== != < <= > >=': ['r4 r4', 'i4 i4', 'u4 u4'],
  'abs sign': ['r4', 'i4'],
  'acos asin atanh': ['s2'],
  'acosh': ['l2'],
  'asinh atan cos cosh degrees exp exp2 fract quantizeToF16 radians saturate sin sinh tanh': ['f2'],
  'tan': ['s2'],
  'ceil floor round trunc': ['r4', 'f'],
  'inverseSqrt log log2 sqrt normalize': ['p3'],
  'atan2': ['f2 p2', 'p2 f2'],
  'pow': ['p2 f2'],
  'clamp': ['f2 s2 l2', 'i4 i4 i4', 'u u u'],
  'smoothstep': ['s2 l2 f2'],
  'fma mix faceForward': ['f3 f3 f3'],
  'mix refract': ['s3 s3 p'],
  'ldexp': ['f2 e2'],
  'max min': ['f2 f2', 'i2 i2', 'u2 u2'],
  'step': ['r4 r4'],
  'select': ['f2 f2 b', 'i4 i4 b4'],
  'countLeadingZeros countOneBits countTrailingZeros firstLeadingBit firstTrailingBit reverseBits': ['i4', 'u4'],
  'extractBits': ['i2 n n', 'u2 n n'],
  'insertBits': ['i2 i2 n n', 'u u n n'],
  'all any': ['b2 > 1', 'b'],
  'cross reflect': ['f3 f3'],
  'determinant': ['f22 > 1', 'f33 > 1', 's44 > 1'],
  'distance dot': ['f4 f4 > 1'],
  'dot': ['i3 i3 > 1', 'u2 u2 > 1'],
  'length': ['f3 > 1', 'f'],
  'transpose': ['f23 > 32'],
  'frexp.fract frexp.exp modf.fract modf.whole': ['f2', 'l'],
  'dot4I8Packed dot4U8Packed': ['u u', 'h h'],
  'pack2x16float': ['f2 > 1'],
  'pack2x16snorm pack2x16unorm': ['l2 > 1', 's2 > 1'],
  'pack4x8snorm pack4x8unorm': ['s4 > 1', 'l4 > 1'],
  'pack4xI8 pack4xI8Clamp': ['i4 > 1'],
  'pack4xU8 pack4xU8Clamp': ['u4 > 1'],
  'unpack2x16float unpack2x16snorm unpack2x16unorm': ['h > 2'],
  'unpack4x8snorm unpack4x8unorm unpack4xI8 unpack4xU8': ['u > 4', 'h > 4'],
  'i32 u32 f32 bool': ['f', 'i', 'u', 'b'],
  'bitcast<u32> bitcast<i32>': ['f', 'i'],
  'bitcast<f32>': ['h'],
  'vec4 vec4.wzxx': ['f2 f f > 4', 'i > 4'],
  'mat2x2': ['f f f f > 22', 'f2 f2 > 22'],
};

const sizesOf = (shape) => [...shape].map(Number);

function argument(parameter, words) {
  const [type, make] = KINDS[parameter[0]];
  const sizes = sizesOf(parameter.slice(1));
  const values = Array.from({ length: sizes.reduce((a, b) => a * b, 1) }, make);
  const loads = values.map((value) => {
    const at = words.push(type === 'f32' ? new Uint32Array(Float32Array.of(value).buffer)[0] : value) - 1;
    return type === 'bool' ? `(given[${at}] != 0)` : `bitcast<${type}>(given[${at}])`;
  });
  const constructor = [type, `vec${sizes[0]}<${type}>`, `mat${sizes.join('x')}f`][sizes.length];
  return { loaded: `${constructor}(${loads})`, literal: `${constructor}(${values.map((value) => `${type}(${value})`)})` };
}

function callText(name, operands) {
  if (/^\W/.test(name)) return operands.length === 1 ? name + operands[0] : operands.join(` ${name} `);
  const [callee, member] = name.split('.');
  return `${callee}(${operands})${member ? `.${member}` : ''}`;
}

const pathsOf = ([size, ...rest]) =>
  size > 1 ? Array.from({ length: size }, (_, i) => pathsOf(rest).map((path) => `[${i}]${path}`)).flat() : [''];

/** Each component is stored as a float and, for the sake of large integers, as bits. */
function shaders(name, signatures) {
  const [words, bodies] = [[], { loaded: '', literal: '' }];
  let stored = 0;
  for (const signature of signatures.flatMap((each) => Array(SAMPLES).fill(each))) {
    const [parameters, result = parameters.split(' ')[0].slice(1)] = signature.split(' > ');
    const operands = parameters.split(' ').map((parameter) => argument(parameter, words));
    const stores = pathsOf(sizesOf(result)).map((path) => `out[${stored++}] = vec2(bitcast<u32>(f32(r${path})), u32(r${path}));`);
    for (const form of Object.keys(bodies)) {
      const lets = operands.map((operand, i) => `let a${i} = ${operand[form]};`).join(' ');
      bodies[form] += `{ ${lets} let r = ${callText(name, operands.map((_, i) => `a${i}`))}; ${stores.join(' ')} }\n`;
    }
  }
  const wrap = (body) => `@group(0) @binding(0) var<storage> given: array<u32>;
    @group(0) @binding(1) var<storage, read_write> out: array<vec2u>;
    @compute @workgroup_size(1) fn main() { _ = &given; ${body} }`;
  return { name, words, stored, loaded: wrap(bodies.loaded), literal: wrap(bodies.literal) };
}

const gpu = await device();

async function run(code, { words, stored }) {
  const { STORAGE, COPY_SRC, COPY_DST, MAP_READ } = GPUBufferUsage;
  const buffers = [words.length * 4, stored * 8].map((size) => gpu.createBuffer({ size, usage: STORAGE | COPY_SRC | COPY_DST }));
  const result = gpu.createBuffer({ size: stored * 8, usage: MAP_READ | COPY_DST });
  gpu.queue.writeBuffer(buffers[0], 0, Uint32Array.from(words));
  await checked(gpu, () => {
    const pipeline = gpu.createComputePipeline({ layout: 'auto', compute: { module: gpu.createShaderModule({ code }) } });
    const entries = buffers.map((buffer, binding) => ({ binding, resource: { buffer } }));
    const encoder = gpu.createCommandEncoder();
    const pass = encoder.beginComputePass();
    pass.setPipeline(pipeline);
    pass.setBindGroup(0, gpu.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }));
    pass.dispatchWorkgroups(1);
    pass.end();
    encoder.copyBufferToBuffer(buffers[1], 0, result, 0, stored * 8);
    gpu.queue.submit([encoder.finish()]);
  });
  await result.mapAsync(GPUMapMode.READ);
  return result.getMappedRange().slice(0);
}

const INEXACT = /^(f32|a?(sin|cos|tan)|exp|log|pow|inverse|sqrt|normalize|length|distance|re(fr|fl)|smooth|degrees|radians|unpack.*norm|det)/;

async function check(test, { output, error }) {
  assert(!error, error?.message);
  const body = output.slice(output.indexOf('fn main')).replaceAll(/e[-+]\d/g, '');
  const left = body.match(/[*/%^|~!<>+]|&\w+\W*\w*\W*&|(?<![a-z])(?!main|vec|array|bitcast)[a-z]\w{2,}\(/);
  assert(!left, `\`${left}\` is not folded: ${output}`);
  const results = [await run(test.loaded, test), await run(output, test)];
  const [floats, integers] = [Float32Array, Uint32Array].map((View) => results.map((bytes) => new View(bytes)));
  const isExact = !INEXACT.test(test.name);
  for (let i = 0; i < test.stored * 2; i += 2) {
    const [expected, actual] = floats.map((view) => view[i]);
    const tolerance = Math.abs(expected) * 1e-6 + (isExact ? 0 : 2e-3 * Math.max(1, Math.abs(expected)));
    assert(Math.abs(actual - expected) <= tolerance, `result ${i / 2} is ${actual}, not ${expected}`);
    if (isExact) assert(integers[0][i + 1] === integers[1][i + 1], `result ${i / 2} is ${integers[1][i + 1]}, not ${integers[0][i + 1]}`);
  }
}

const signaturesOf = new Map();
for (const [names, signatures] of Object.entries(CALLS)) {
  for (const name of names.split(' ')) signaturesOf.set(name, [...(signaturesOf.get(name) ?? []), ...signatures]);
}
const cases = [...signaturesOf].map(([name, signatures]) => shaders(name, signatures));
const results = minifyAll(cases.map(({ literal }) => literal));

await suite({
  ...Object.fromEntries(cases.map((test, i) => [test.name, () => check(test, results[i])])),
  'every op that folds is tried': () => {
    const rows = readFileSync('src/ir/ops.def', 'utf8').matchAll(/^OP\(\w+, "([^"]+)",[^()]*\(/gm);
    const tried = new Set(cases.map(({ name }) => name.replace(/(?<=\w)[.<].*/, '')));
    assert.deepEqual([...rows].map(([, name]) => name).filter((name) => !tried.has(name)), []);
  },
});
