// A compute shader that has each expression twice, as `cpu(f(a))` and as `f(cpu(a))`, and stores the two side by side.
export const INPUTS = {
  A: [0.3, -0.7, 0.5, 0.9], B: [2.5, -1.5, 3.25, 0.4], C: [1.7, 2.2, 40.5, 1.1], S: 0.6, N: 5,
  I: [-7, 2147483647, -2147483648, 12345], J: [2, 3, -1, 0], U: [4294967295, 2147483648, 0, 0x3c00b555], V: [3, 33, 0, 17],
  M: [0.86, 0.25, -0.1, 0.2, -0.22, 0.8, 0.15, 0, 0.12, -0.1, 0.9, 0.3, 0.05, -0.04, 0.1, 1],
  K: [0.8, 0.5, -0.3, 0, -0.6, 0.7, 0.2, 0, 0.1, -0.4, 0.9, 0],
};
const DECLARATIONS = `export let A = d.vec4f(), B = d.vec4f(), C = d.vec4f(), S = d.f32(0), N = d.i32(0), M = d.mat4x4f();
export let I = d.vec4i(), J = d.vec4i(), U = d.vec4u(), V = d.vec4u(), K = d.mat3x3f();`;

const HELPERS = `
function shuffled(seed: d.v4f, count: number) {
  'use gpu';
  const cells = [seed.x, seed.y, seed.z, seed.w];
  let a = seed.x, b = seed.y;
  outer: for (let i = 0; i < count; i++) {
    [a, b] = [b, a];
    for (let j = 0; j < count; j++) {
      if (j > i) continue outer;
      if (i + j > 5) break outer;
      switch (j) {
        case 0: cells[i % 4] += a; break;
        case 1: case 3: b *= 2; break;
        default: a -= cells[j % 4];
      }
    }
  }
  return d.vec4f(cells[0], cells[3], a, b);
}`;

const calls = (names, operands) => names.split(' ').map((name) => `std.${name}(${operands})`);
export const FLOATS = [
  ...calls('abs acos asin atan atanh cos cosh degrees exp exp2 neg normalize radians saturate sign sin sinh tan tanh', 'A'),
  ...calls('asinh ceil floor fract round trunc quantizeToF16', 'B'), ...calls('acosh inverseSqrt log log2 sqrt', 'C'),
  ...calls('add sub mul div mod atan2 max min step distance dot reflect', 'B, A'), ...calls('fma mix faceForward', 'A, B, C'),
  'std.pow(C, A)', 'std.clamp(B, A, C)', 'std.smoothstep(A, C, B)', 'std.mix(A, B, S)', 'std.length(B)', 'std.ldexp(A, J)',
  'std.refract(std.normalize(A), std.normalize(C), S)', 'std.refract(std.normalize(A), std.normalize(C), S * 9)',
  'std.cross(A.xyz, B.zyx), S', 'M * A', 'A * M', '(M * std.transpose(M) * S + M) * B', 'K * K * A.xyz, std.determinant(K)',
  'std.determinant(M)', 'std.frexp(B).fract', 'std.modf(B).fract', 'std.modf(B).whole', 'I', 'U', 'std.select(A, B, std.lt(A, B))',
  ...calls('unpack4x8unorm', 'U.w'), 'std.unpack2x16float(U.w), S, S', 'std.bitcastU32toF32(U.w)', 'shuffled(A, N)',
].map((text) => `d.vec4f(${text})`);
export const INTEGERS = [
  ...calls('add sub mul div mod max min dot', 'I, J'), ...calls('add sub mul div mod', 'U, V'), 'std.abs(I)', 'std.sign(I)', 'std.neg(I)',
  ...['I', 'U'].flatMap((operand) => [
    ...calls('countLeadingZeros countOneBits countTrailingZeros firstLeadingBit firstTrailingBit reverseBits', operand),
    `std.extractBits(${operand}, V.x, V.w)`, `std.extractBits(${operand}, V.w, V.y)`, `std.insertBits(${operand}, ${operand}.wzyx, V.x, V.w)`,
    `${operand}.x >> V.x, ${operand}.y >> V.y, ${operand}.w << V.w, ~${operand}.z ^ ${operand}.x & ${operand}.w | 4`,
  ]),
  'd.vec4i(B * 1e3)', 'B * 1e3', 'std.frexp(B).exp', 'std.pack4x8unorm(A * 0.97), std.pack2x16float(B.zw), std.pack2x16float(A.xy * 1e-5), 0',
  'std.dot4U8Packed(U.x, U.w), std.dot4I8Packed(U.x, U.w), d.u32(std.all(std.lt(A, C))), d.u32(std.any(std.eq(A, B)))',
  'std.bitcastF32toU32(S), d.u32(S === d.f32(0.6)), d.u32(S + 1e8 === 1e8), 0',
].map((text) => `d.vec4u(${text})`);

const stores = (buffer, expressions) => expressions.map((text, i) => `
  layout.$.${buffer}[${2 * i}] = cpu(${text});
  layout.$.${buffer}[${2 * i + 1}] = ${text.replaceAll(/\b[A-Z]\b/g, 'cpu($&)')};`).join('');
export const SOURCE = `import tgpu, { d, std } from 'typegpu';
import { cpu } from 'tercet';
${DECLARATIONS}${HELPERS}
const layout = tgpu.bindGroupLayout({
  floats: { storage: d.arrayOf(d.vec4f), access: 'mutable' }, integers: { storage: d.arrayOf(d.vec4u), access: 'mutable' },
});
export const both = tgpu.computeFn({ workgroupSize: [1] })(() => {${stores('floats', FLOATS)}${stores('integers', INTEGERS)}
});`;
