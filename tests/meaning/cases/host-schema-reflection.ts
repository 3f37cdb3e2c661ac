// What code can ask of schemas, layouts, vectors and ranges. Each wrong answer is one bit.
// expect: 0, 0
import { d, std, tgpu } from 'typegpu';

const Padded = d.size(32, d.struct({ a: d.f32 }));
const packed = tgpu.vertexLayout(d.disarrayOf(d.unstruct({ a: d.align(8, d.unorm8x2), b: d.float32x3, c: d.align(4, d.uint8) })));
const plain = tgpu.vertexLayout(d.arrayOf(d.struct({ a: d.f32, b: d.vec3f })));
const range = std.range(2, 11, 3);

const ofSchemas = [
  d.vec3f.primitive === d.f32,
  !d.f32.primitive,
  !d.arrayOf(d.f32, 2).inner,
  !d.atomic(d.u32).elementType,
  !Padded.propTypes && !!Padded.inner.propTypes,
  !d.deepEqual(d.interpolate('flat', d.f32), d.interpolate('linear', d.f32)),
  !d.deepEqual(d.ptrFn(d.f32), d.ptrPrivate(d.f32)),
  !d.deepEqual(d.invariant(d.builtin.position), d.builtin.position),
  typeof d.vec2f === 'function',
  typeof d.atomic(d.u32) === 'object' && typeof Padded === 'object',
  d.sizeOf(d.arrayOf(d.u16, 6)) === 12,
  d.u16.type === 'u16' && d.alignmentOf(d.u16) === 2 && !d.deepEqual(d.u16, d.uint16),
  d.isWgslData(d.u16) && !d.isLooseData(d.u16) && !d.isPackedData(d.u16),
  d.isWgslArray(d.arrayOf(d.u16, 2)) && d.isDisarray(d.disarrayOf(d.u16, 2)),
  d.deepEqual(d.size(16, d.align(16, d.f32)), d.size(16, d.align(16, d.f32))),
  !d.deepEqual(d.size(16, d.align(16, d.f32)), d.align(16, d.size(16, d.f32))),
  !d.deepEqual(d.size(16, d.size(16, d.f32)), d.size(16, d.f32)),
  d.deepEqual(d.texture2d(d.f32), d.texture2d(d.u32)) && !d.deepEqual(d.texture2d(d.f32), d.texture3d(d.f32)),
];

const ofOthers = [
  packed.stride === 17,
  packed.attrib.c.offset === 16,
  plain.attrib.b.offset === 16,
  range.start + range.end + range.step === 16,
  std.range(3, undefined).length === 3,
  d.mat3x3f().kind === 'mat3x3f',
  std.pack4x8unorm(d.vec4f(0.5, 0, 0.1, 1)) === 0xff19007f,
  'z' in d.vec3f() && !('z' in d.vec2f()),
];

const wrong = (answers: boolean[]) => answers.reduce((bits, answer) => bits * 2 + +!answer, 0);
const [schemas, others] = [wrong(ofSchemas), wrong(ofOthers)];

export const f = (k: number) => {
  'use gpu';
  return k === 1 ? schemas + +!std.isCloseTo(d.u32(k), d.u32(2), 1.5) : others + +('w' in d.vec3f(k));
};
