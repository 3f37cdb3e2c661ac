// A use of each export of typegpu that the compiler supports, as the parts of a kernel (see kernels.mjs).
import { d } from 'typegpu';

/** The samples of some exports of one owner. `use` takes the export's full name, and gives a value or all the parts. */
function each(owner, names, use) {
  return names.split(' ').map((name) => {
    const parts = use(`${owner}.${name}`, name);
    return [`${owner}.${name}`, typeof parts === 'string' ? { value: parts } : parts];
  });
}

const std = (names, use) => each('std', names, use);
const calling = (names, text) => std(names, (f) => text.replace('F', f));
const bound = (entry, { after = '', ...parts }) => ({ declare: `const bound = tgpu.bindGroupLayout({ it: ${entry},
  plain: { sampler: 'filtering' }, depth: { sampler: 'comparison' } }); ${after}`, ...parts });
const sampling = (names, entry, text, stage) => std(names, (f) => bound(entry, { value: text.replace('F', f), stage }));
const picture = '{ texture: d.texture2d(d.f32) }';
const atomic = "{ storage: d.atomic(d.u32), access: 'mutable' }";

const STD = [
  calling('abs acos acosh asin asinh atan atanh ceil cos cosh copy degrees exp exp2 floor fract inverseSqrt length log log2 neg ' +
    'normalize quantizeToF16 radians round saturate sign sin sinh sqrt tan tanh trunc', 'F(a)'),
  calling('add atan2 distance div dot max min mod mul pow reflect step sub', 'F(a, b)'),
  calling('clamp faceForward fma mix smoothstep', 'F(a, b, c)'),
  calling('cross', 'F(a.xyz, b.xyz), 1'),
  calling('refract', 'F(a, b, c.x)'),
  calling('ldexp', 'F(a, i)'),
  calling('frexp modf', 'F(a).fract'),
  calling('countLeadingZeros countOneBits countTrailingZeros firstLeadingBit firstTrailingBit reverseBits', 'F(u)'),
  calling('bitShiftLeft bitShiftRight', 'F(u, u)'),
  calling('extractBits', 'F(u, 1, 2)'),
  calling('insertBits', 'F(u, u, 1, 2)'),
  calling('dot4I8Packed dot4U8Packed intdiv', 'd.f32(F(u.x, u.y + 1))'),
  calling('bitcastU32toF32 bitcastU32toI32', 'F(u)'),
  calling('bitcastF32toU32', 'F(a)'),
  calling('bitcast', 'F(d.vec4f, d.vec4i)(a)'),
  calling('pack2x16float', 'd.f32(F(a.xy))'),
  calling('pack4x8unorm', 'd.f32(F(a))'),
  calling('unpack2x16float', 'F(u.x), a.xy'),
  calling('unpack4x8unorm', 'F(u.x)'),
  calling('eq ge gt le lt ne', 'std.select(a, b, F(a, c))'),
  calling('allEq isCloseTo', 'std.select(a, b, F(a, c))'),
  calling('all any not', 'std.select(a, b, F(std.lt(a, c)))'),
  calling('and or', 'std.select(a, b, F(std.lt(a, c), std.lt(b, c)))'),
  calling('select', 'F(a, b, c.x > c.y)'),
  calling('determinant', 'F(m)'),
  calling('transpose', 'F(m) * a'),
  calling('identity2', 'F() * a.xy, b.xy'),
  calling('identity3', 'F() * a.xyz, 1'),
  calling('identity4', 'F() * a'),
  calling('rotationX4 rotationY4 rotationZ4', 'F(b.x) * a'),
  calling('scaling4 translation4', 'F(b.xyz) * a'),
  calling('rotateX4 rotateY4 rotateZ4', 'F(m, b.x) * a'),
  calling('scale4 translate4', 'F(m, b.xyz) * a'),
  calling('arrayLength', 'd.f32(F(data.$.rows))'),
  calling('isBeingTranspiled', 'F() ? a : b'),
  calling('getShaderStage', "F() === 'compute' ? a : b"),
  calling('getTargetShaderLanguage', "F() === 'wgsl' ? a : b"),
  calling('extensionEnabled', "F('clip_distances') ? a : b"),
  calling('subgroupAdd subgroupBroadcastFirst subgroupExclusiveAdd subgroupExclusiveMul subgroupInclusiveAdd subgroupInclusiveMul ' +
    'subgroupMax subgroupMin subgroupMul', 'F(a)'),
  calling('subgroupAnd subgroupOr subgroupXor', 'F(u)'),
  calling('subgroupBroadcast subgroupShuffle subgroupShuffleDown subgroupShuffleUp subgroupShuffleXor', 'F(a, 1)'),
  calling('subgroupAll subgroupAny', 'std.select(a, b, F(a.x > b.x))'),
  calling('subgroupBallot', 'F(a.x > b.x)'),
  calling('subgroupElect', 'std.select(a, b, F())'),
  std('dpdx dpdxCoarse dpdxFine dpdy dpdyCoarse dpdyFine fwidth fwidthCoarse fwidthFine', (f) => ({ value: `${f}(uv * uv), uv`, stage: 'fragment' })),
  std('discard', (f) => ({ before: `if (uv.x > a.x) { ${f}(); }`, value: 'uv, uv', stage: 'fragment' })),
  std('storageBarrier textureBarrier workgroupBarrier', (f) => ({ before: `${f}()`, value: 'a' })),
  std('range', (f) => ({ before: `let sum = d.f32(0); for (const k of ${f}(1, 7, 2)) { sum += a.x * d.f32(k); }`, value: 'sum' })),
  sampling('atomicAdd atomicAnd atomicMax atomicMin atomicOr atomicSub atomicXor', atomic, 'd.f32(F(bound.$.it, u.x))'),
  sampling('atomicLoad', atomic, 'd.f32(F(bound.$.it))'),
  std('atomicStore', (f) => bound(atomic, { before: `${f}(bound.$.it, 1)`, value: 'a' })),
  sampling('textureDimensions', picture, 'd.vec2f(F(bound.$.it)), a.xy'),
  sampling('textureLoad', picture, 'F(bound.$.it, u.xy, 0)'),
  sampling('textureGather', picture, 'F(1, bound.$.it, bound.$.plain, a.xy)'),
  sampling('textureSample textureSampleBaseClampToEdge', picture, 'F(bound.$.it, bound.$.plain, uv)', 'fragment'),
  sampling('textureSampleBias textureSampleLevel', picture, 'F(bound.$.it, bound.$.plain, uv, a.x)', 'fragment'),
  sampling('textureSampleGrad', picture, 'F(bound.$.it, bound.$.plain, a.xy, b.xy, c.xy)'),
  sampling('textureSampleCompare textureSampleCompareLevel', '{ texture: d.textureDepth2d() }', 'F(bound.$.it, bound.$.depth, uv, a.x)', 'fragment'),
  std('textureStore', (f) => bound("{ storageTexture: d.textureStorage2d('rgba16float') }", { before: `${f}(bound.$.it, d.vec2u(index, 0), a)`, value: 'b' })),
];

const schema = (names, use) => each('d', names, use);
const known = (expression) => ({ declare: `const known = Number(${expression});`, value: 'a * known' });
const measured = (entry, name) => bound(entry, { value: `a * d.f32(std.textureDimensions(bound.$.it)${name.includes('1d') ? '' : '.x'})` });
const pointing = (f, declare, place) => ({ declare: `${declare} const fetchOne = tgpu.fn([${f}], d.vec4f)((p) => d.vec4f(p.$));`, value: `fetchOne(d.ref(${place}))` });

/** A whole render pipeline. */
const drawn = ({ declare = '', attribs = '', input = '', output = '', give = '', take = '', colour = 'd.vec4f(1)' }) => ({
  whole: (name) => `{ ${declare}\nconst ${name} = root.createRenderPipeline({ ${attribs} targets: { format: 'rgba16float' },
    vertex: tgpu.vertexFn({ in: { n: d.builtin.vertexIndex, ${input} }, out: { position: d.builtin.position, ${output} } })((v) =>
      ({ position: d.vec4f(d.f32(v.n & 1), d.f32(v.n & 2), 0, 1), ${give} })),
    fragment: tgpu.fragmentFn({ in: { at: d.builtin.position, ${take} }, out: d.vec4f })((v) => ${colour}) }); }`,
});
const varying = (type) => drawn({ output: `k: ${type}`, give: 'k: d.f32(v.n)', take: `k: ${type}`, colour: 'd.vec4f(v.k)' });
const attribute = (layout, attribs, type) => drawn({
  declare: `const layout = tgpu.vertexLayout(${layout});`, attribs: `attribs: ${attribs},`, input: `k: d.${type}`,
});
const FORMATS = [...d.packedFormats].map((format) => format.replaceAll('-', '_')).join(' ');
const shaderTypeOf = (name) => d.formatToWGSLType[d[name].type].type;

const D = [
  schema('f32 f16 i32 u32 bool', (f) => `d.f32(${f}(a.x))`),
  schema('vec2f vec2h vec2i vec2u vec2b', (f) => `d.vec2f(${f}(a.xy)), b.xy`),
  schema('vec3f vec3h vec3i vec3u vec3b', (f) => `d.vec3f(${f}(a.xyz)), 1`),
  schema('vec4f vec4h vec4i vec4u vec4b', (f) => `${f}(a)`),
  schema('mat2x2f', (f) => `${f}(a.xy, b.xy) * c.xy, c.zw`),
  schema('mat3x3f', (f) => `${f}(a.xyz, b.xyz, c.xyz) * c.xyz, 1`),
  schema('mat4x4f', (f) => `${f}(a, b, c, a) * ${f}.translation(b.xyz) * c`),
  schema('struct', (f) => ({ declare: `const S = ${f}({ v: d.vec4f });`, value: 'S({ v: a }).v' })),
  schema('arrayOf', (f) => `${f}(d.vec4f, 2)([a, b])[u.x & 1]`),
  schema('atomic', () => bound(atomic, { value: 'd.f32(std.atomicLoad(bound.$.it))' })),
  schema('align size', (f) => bound(`{ uniform: d.struct({ x: ${f}(32, d.f32), y: d.f32 }) }`, { value: 'a * bound.$.it.y' })),
  schema('Void', (f) => ({ declare: `const idle = tgpu.fn([], ${f})(() => {});`, before: 'idle()', value: 'a' })),
  schema('ref ptrFn', () => ({ ...pointing('d.ptrFn(d.vec4f)', '', 'own'), before: 'const own = d.vec4f(a)' })),
  schema('ptrPrivate', (f) => pointing(`${f}(d.vec4f)`, 'const held = tgpu.privateVar(d.vec4f);', 'held.$')),
  schema('ptrWorkgroup', (f) => pointing(`${f}(d.vec4f)`, 'const held = tgpu.workgroupVar(d.vec4f);', 'held.$')),
  schema('ptrStorage', (f) => pointing(`${f}(d.vec4f)`, 'const held = root.createReadonly(d.vec4f);', 'held.$')),
  schema('ptrUniform', (f) => pointing(`${f}(d.vec4f)`, 'const held = root.createUniform(d.vec4f);', 'held.$')),
  schema('sampler', (f) => bound(picture, { value: 'fetchOne(bound.$.plain, a.xy)', after: `const fetchOne = tgpu.fn([${f}(), d.vec2f], d.vec4f)((s, p) => std.textureSampleLevel(bound.$.it, s, p, 0));` })),
  schema('comparisonSampler', (f) => bound('{ texture: d.textureDepth2d() }', { value: 'fetchOne(bound.$.depth, a.xy)', after: `const fetchOne = tgpu.fn([${f}(), d.vec2f], d.f32)((s, p) => std.textureSampleCompareLevel(bound.$.it, s, p, 0.5));` })),
  schema('texture1d texture2d texture2dArray texture3d textureCube textureCubeArray textureMultisampled2d', (f, name) => measured(`{ texture: ${f}(d.u32) }`, name)),
  schema('textureDepth2d textureDepth2dArray textureDepthCube textureDepthCubeArray textureDepthMultisampled2d', (f, name) => measured(`{ texture: ${f}() }`, name)),
  schema('textureStorage1d textureStorage2d textureStorage2dArray textureStorage3d', (f, name) => measured(`{ storageTexture: ${f}('r32float', 'read-only') }`, name)),
  schema('textureExternal', (f, name) => measured(`{ externalTexture: ${f}() }`, name)),
  schema('builtin', () => drawn({ input: 'k: d.builtin.instanceIndex', take: 'front: d.builtin.frontFacing' })),
  schema('location', (f) => varying(`${f}(3, d.f32)`)),
  schema('interpolate', (f) => varying(`${f}('linear, centroid', d.f32)`)),
  schema('invariant', (f) => ({ whole: (name) => drawn({}).whole(name).replace('position: d.builtin.position', `position: ${f}(d.builtin.position)`) })),
  schema(FORMATS, (f, name) => attribute(`d.disarrayOf(d.unstruct({ k: d.size(16, ${f}) }))`, 'layout.attrib', shaderTypeOf(name))),
  schema('disarrayOf unstruct', () => attribute('d.disarrayOf(d.unstruct({ k: d.unorm8x4 }))', 'layout.attrib', 'vec4f')),
  schema('sizeOf alignmentOf', (f) => known(`${f}(Row)`)),
  schema('deepEqual', (f) => known(`${f}(d.arrayOf(Row, 2), d.arrayOf(Row, 2))`)),
  schema('isAtomic isBuiltin isData isDecorated isDisarray isLooseData isLooseDecorated isPackedData isPtr isUnstruct ' +
    'isWgslArray isWgslData isWgslStruct', (f) => known(`${f}(Row)`)),
  schema('matToArray', (f) => known(`${f}(d.mat3x3f.identity()).length`)),
  schema('u16', (f) => known(`d.sizeOf(${f})`)),
  schema('ptrHandle', (f) => known(`d.isPtr(${f}(d.f32))`)),
];

const declared = (declare, value, more) => ({ declare, value, ...more });
const twice = "(x) => { 'use gpu'; return x * 2; }";
const SHARED = (owner) => [
  each(owner, 'fn', (f) => declared(`const twice = ${f}([d.vec4f], d.vec4f)(${twice}), half = ${f}([d.vec4f], d.vec4f)\`(x) { return x / 2; }\`;`, 'twice(a) + half(b)')),
  each(owner, 'const', (f) => declared(`const table = ${f}(d.arrayOf(d.f32, 2), [1, 2]);`, 'a * table.$[u.x & 1]')),
  each(owner, 'slot', (f) => declared(`const k = ${f}(1);`, 'a * k.$', { on: 'root.with(k, 2)' })),
  each(owner, 'accessor', (f) => declared(`const k = ${f}(d.f32);`, 'a * k.$', { on: 'root.with(k, root.createUniform(d.f32))' })),
  each(owner, 'mutableAccessor', (f) => declared(`const k = ${f}(d.f32, root.createMutable(d.f32));`, 'a', { before: 'k.$ = 2' })),
  each(owner, 'comptime', (f) => declared(`const size = ${f}((text) => text.length);`, "a * size('abc')")),
  each(owner, 'privateVar workgroupVar', (f) => declared(`const held = ${f}(d.f32);`, 'a * held.$')),
  each(owner, 'computeFn', (f) => ({ whole: (name) => `const ${name} = root.createComputePipeline({ compute: ${f}({ workgroupSize: [1] })(() => {}) });` })),
  each(owner, 'vertexFn fragmentFn', (f, name) => ({ whole: (root) => drawn({}).whole(root).replace(`tgpu.${name}`, f) })),
  each(owner, 'vertexLayout', (f) => ({ whole: (name) => attribute("d.arrayOf(d.vec2f), 'instance'", '{ k: layout.attrib }', 'vec2f').whole(name).replace('tgpu.vertexLayout', f) })),
].flat();
const lazy = (f) => declared(`const k = tgpu.slot(2), squared = ${f}(() => k.$ ** 2);`, 'a * squared.$');
const UNSTABLE = "tgpu['~unstable']";
const view = "root.createTexture({ size: [4, 4], format: 'FORMAT' }).$usage('sampled').createView";

const CORE = [
  SHARED('tgpu'),
  SHARED(UNSTABLE),
  each('tgpu', 'lazy', lazy),
  each(UNSTABLE, 'derived', lazy),
  each('tgpu', 'bindGroupLayout', () => bound('{ uniform: d.f32 }', { value: 'a * bound.$.it' })),
  each('tgpu', 'init', (f) => ({ value: 'a', on: `(await ${f}())` })),
  each('tgpu', 'initFromDevice', (f) => ({ value: 'a', on: `${f}({ device: root.device })` })),
  each('tgpu', 'unroll', (f) => ({ before: `let sum = d.f32(0); for (const k of ${f}([1, 2])) { sum += a.x * k; }`, value: 'sum' })),
  each('tgpu', 'resolve resolveWithContext', (f) => ({ whole: (name) => `const ${name} = ${f}([tgpu.fn([d.f32], d.f32)(${twice})]);` })),
  each(UNSTABLE, 'rawCodeSnippet', (f) => declared(`const raw = ${f}('exp2(3.0f)', d.f32);`, 'a * raw.$')),
  each(UNSTABLE, 'declare', (f) => declared(`const three = ${f}('const THREE = 3.0;'), get = tgpu.fn([], d.f32)\`() { three return THREE; }\`.$uses({ three });`, 'a * get()')),
  each(UNSTABLE, 'namespace', (f) => ({ whole: (name) => `const ${name} = tgpu.resolve([tgpu.fn([d.f32], d.f32)(${twice})], { names: ${f}() });` })),
  each('typegpu', 'isBindGroupLayout isBuffer isLazy isSlot isTexture isTgpuComputeFn isTgpuFragmentFn isTgpuVertexFn isVariable ' +
    'isVertexLayout isTgpuFn isAccessor isMutableAccessor isSampler isComparisonSampler isUniformBinding isReadonlyBinding ' +
    'isMutableBinding isBufferBinding isBufferShorthand', (f) => known(`${f}(data)`)),
  each('common', 'fullScreenTriangle', () => ({ value: 'uv, a.xy', stage: 'fragment' })),
  each('root', 'createComputePipeline', () => 'a'),
  each('root', 'createRenderPipeline', () => drawn({})),
  each('root', 'createGuardedComputePipeline', (f) => ({ whole: (name) => `const ${name} = ${f}((x) => { 'use gpu'; data.$.results[x] = d.vec4f(1); });` })),
  each('root', 'with', (f) => declared('const twice = tgpu.slot();', 'twice.$(a)', { on: `${f}(twice, ${twice})` })),
  each('root', 'pipe', (f) => declared('const k = tgpu.slot();', 'a * k.$', { on: `${f}((config) => config.with(k, 2))` })),
  each('root', 'createUniform createReadonly createMutable', (f) => declared(`const k = ${f}(d.f32);`, 'a * k.$')),
  each('root', 'createBuffer', (f) => declared(`const k = ${f}(d.f32).$usage('uniform').as('uniform');`, 'a * k.$')),
  each('root', 'createTexture createSampler', () => declared(`const view = ${view.replace('FORMAT', 'rgba8unorm')}(), plain = root.createSampler({});`, 'std.textureSampleLevel(view.$, plain.$, a.xy, 0)')),
  each('root', 'createComparisonSampler', (f) => declared(`const view = ${view.replace('FORMAT', 'depth16unorm')}(d.textureDepth2d()), depth = ${f}({ compare: 'less' });`, 'std.textureSampleCompareLevel(view.$, depth.$, a.xy, a.z)')),
];

export const SAMPLES = new Map([...STD, ...D, ...CORE].flat());
