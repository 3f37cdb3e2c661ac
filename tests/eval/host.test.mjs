// Host JavaScript: what is compiled in, what is left to the app, and what can still be told where a constant is required.
import assert from 'node:assert/strict';
import { suite } from '../rig.mjs';
import { compile, HEADER, programsOf, storedBy } from './compile.mjs';

const callback = (value) => `() => { 'use gpu'; out.$ = ${value}; }`;
const storing = (value, receiver = 'root') => `${receiver}.createGuardedComputePipeline(${callback(value)});`;

/** Each expression is compiled to the number that Node gives. */
const agree = (...expressions) => async () => {
  const source = expressions.map((text, i) => `const n${i} = ${text}; ${storing(`n${i}`)}`).join('\n');
  assert.deepEqual(storedBy(await programsOf(source)), expressions.map((text) => Number(new Function(`return ${text}`)())));
};

const after = (statements, result) => `(() => { ${statements} return ${result}; })()`;

const isRead = (setup, value) => async () => {
  const [program] = await programsOf(`${setup} ${storing(value)}`);
  assert(program.overrides.length > 0, program.code);
};

const stores = (source, expected) => async () => assert.deepEqual(storedBy(await programsOf(source)), expected);

const binds = (source, count) => async () => {
  const programs = await programsOf(source);
  assert.equal(Math.max(...programs.map(({ bindings }) => bindings.length)), count + 2); // with `out` and the dispatch's size
};

const refuses = (source, text) => async () => {
  const { errors, stderr } = await compile(source);
  assert(errors.length === 1 && stderr.includes(text), stderr);
};

const UNIFORM = 'root.createUniform(d.f32)';
const KERNEL = `(() => { 'use gpu'; out.$ = 1; })`;

await suite({
  async 'an imported type that shares its name with a constant'() {
    const [{ overrides }] = await programsOf({
      'main.ts': `import { Tint } from './all'; ${HEADER} export let tint: Tint; ${storing('std.length(tint)')}`,
      'all.ts': "export * from './tint';",
      'tint.ts': "import { d } from 'typegpu'; export const Tint = d.vec3f; export type Tint = d.v3f;",
    });
    assert.deepEqual(overrides.map(({ name }) => name), ['tint.x', 'tint.y', 'tint.z']);
  },
  "the variables and objects of an array's callback": agree(
    `Array.from({ length: 4 }, (_, n) => { let sum = 0; for (let i = 0; i <= n; i++) sum += i; return sum; })[3]`,
    `[1, 2].map((n) => { const row = []; for (let i = 0; i < 2; i++) row.push(n * 10 + i); return row; })[1][1]`),
  "a callback's variable that the app may write": isRead('const all = [1].map((n) => { let sum = n; if (Date.now() > 5) sum++; return sum; });', 'all[0]'),
  "an object that a callback's next turn writes": isRead(
    'let last; const all = [1, 2].map((n) => { const item = { n }; if (last) last.n = 9; last = item; return item; });', 'all[0].n'),
  'callbacks that outlast their steps': isRead('function count() { let n = 0; new Array(300000).fill(1).forEach((x) => { n += x; }); return n; } const n = count();', 'n'),
  'a variable that a callback writes after waiting': isRead(
    'function make() { let n = 1; [1].forEach(async () => { n = await load(); n = 2; }); return n; } const n = make();', 'n'),
  'an object that a callback writes after waiting': isRead(
    'class Lamp { power = 1; constructor() { [1].map(async () => { await 0; this.power = 2; }); } } const lamp = new Lamp();', 'lamp.power'),
  'a variable that is read after waiting': isRead(
    'async function make() { let n = 1; const later = (async () => { await 0; return n; })(); n = 2; return later; } const n = await make();', 'n'),
  'a variable that `then` reads': isRead(
    'function make() { let n = 1; const later = Promise.resolve(0).then(() => n); n = 2; return later; } const n = await make();', 'n'),
  'a promise that may be rejected': isRead('const load = async () => { check(); return 8; }; const n = await load().then((x) => x, () => 4);', 'n'),
  "an object's own `then`": agree('({ then: () => 5 }).then(() => 1)'),
  'the kind of a choice': isRead("const size = wanted ? 1 : 'auto'; const n = typeof size === 'number' ? 1 : 2;", 'n'),
  'the kind of what may be missing': isRead("let size: number | undefined = 1; on(() => { size = undefined; }); const n = typeof size === 'number' ? 1 : 2;", 'n'),
  'the kind of a variable': stores(`let size = 1; on(() => { size = 2; }); const n = typeof size === 'number' ? 1 : 2; ${storing('n')}`, [1]),
  'a depth that the app gives': isRead('const n = [[1, [2, 3]]].flat(depth).length;', 'd.f32(n)'),
  'limits and depths': agree("'a,b,c'.split(',', 2).length", '[[1, [2, [3, 4]]]].flat(2).length', '[[1, [2, [3, 4]]]].flat(Infinity).length', '[[1, 2]].flat(0).length'),
  'a promise that is tested': isRead('const no = async () => false; const n = no() ? 1 : 2;', 'n'),
  'a promise that a method tests': isRead('const n = [1, 2].filter(async (x) => x > 1).length;', 'n'),
  'callbacks that are waited for': stores(`async function make() { let n = 1; n++; return await Promise.all([1, 2].map(async (x) => { await 0; return x * n; })); }
    const all = await make(); ${storing('all[1]')}`, [4]),
  'a caller that is one of a crowd of handlers': stores(`const id = (f) => f, spin = () => { let n = 0; for (let i = 0; i < 20000; i++) n++; };
    ${'id(() => {}); id(spin)();'.repeat(150)} function make(n) { ${storing('n')} } id((event) => make(1)); make(2);`, [1, 2]),
  async "a package's schemas, beside a write to what it gave"() {
    const [{ code }] = await programsOf({
      'main.ts': `${HEADER} import { make } from 'noise'; const noise = make(); on(() => noise.add(1)); ${storing('noise.sample(1)')}`,
      'node_modules/noise/package.json': '{ "type": "module", "main": "index.js" }',
      'node_modules/noise/index.js': "import { d, tgpu } from 'typegpu'; export const make = () => ({ sample: tgpu.fn([d.f32], d.f32)((x) => x * 3) });",
    });
    assert.match(code, /x \* 3/);
  },
  async 'a CommonJS file of the project'() {
    const files = (value) => ({ 'main.ts': `${HEADER} import * as sizes from './sizes.cjs'; ${storing(value)}`, 'sizes.cjs': 'exports.tile = 8;' });
    assert.equal((await programsOf(files('d.f32(sizes.tile)')))[0].overrides.length, 1);
    assert.match((await compile(files('sizes.tile ?? 4'))).errors[0].notes[0].message, /which is CommonJS/);
    const { errors } = await compile({ 'main.cjs': `const { d } = require('typegpu'); root.createGuardedComputePipeline(() => { 'use gpu'; d.f32(1); });` });
    assert.match(errors[0].notes.at(-1).message, /is CommonJS, which is not read: use `import`/);
  },
  'an out parameter that a package may leave alone': async () => {
    const [{ overrides }] = await programsOf({
      'main.ts': `${HEADER} import { maybe } from 'lists'; function make() { const list = [1, 2]; list[1] = 3; maybe(list, Date.now()); return list; }
        const list = make(); ${storing('list[0]')}`,
      'node_modules/lists/package.json': '{ "type": "module", "main": "index.js" }',
      'node_modules/lists/index.js': 'export function maybe(out, time) { if (time > 5) out[0] = 9; }',
    });
    assert.equal(overrides.length, 1);
  },
  "a callback's `this`": agree('[2].map(function (x) { return x * (this?.m ?? 0); }, { m: 3 })[0]', 'Array.from([2], function (x) { return x * (this?.m ?? 0); }, { m: 3 })[0]'),
  'copies of typed arrays': agree('new Uint8Array([1, 200]).toReversed().map((x) => x * 2)[0]', 'new Uint8Array([200]).toSorted().map((x) => x * 2)[0]'),
  '`undefined` in `splice` and `sort`': agree(after('const a = [1, 2, 3]; a.splice(1, undefined); a.splice();', 'a.length'),
    '[3, undefined, 5].sort((x, y) => y - x)[1]', '[2, 1].sort(undefined)[0]'),
  'declarations that merge': stores(`namespace A { export const x = 1; const hidden = 4; } namespace A { export const y = 2; } enum E { P = 3 } enum E { Q = 5 }
    ${['A.x', 'A.y', 'A.hidden ?? 0', 'E.P', 'E.Q'].map((value) => storing(value)).join('')}`, [1, 2, 0, 3, 5]),
  'bare names in declarations that merge': stores(`const gain = 100, Low = 50;
    enum E { Low = 1 } enum E { Middle = Low + 1, High = E.Middle + 1 }
    namespace A.B { export const [bias] = [5]; }
    namespace A { export const gain = 20, floor = 7; }
    namespace A.B { export const all = { gain }; export function sum() { 'use gpu'; const floor = 300; return gain + floor + bias; } }
    ${['E.Middle', 'E.High', 'A.B.bias', 'A.B.all.gain', 'A.B.sum()'].map((value) => storing(value)).join('')}`, [2, 3, 5, 20, 325]),
  'copies and casts in host code': stores(`const copy = std.copy({ share: 0.1, at: [d.vec2f(2)] }), same = +(copy.share === 0.1), wrapped = d.i32(2 ** 32 + 7.5);
    ${storing('same')} ${storing('copy.at[0].x')} ${storing('wrapped')}`, [1, 2, 7]),
  'new typed arrays': agree(after('const a = new Float32Array(3), b = new Float32Array(3), c = new Float32Array(9); a[1] = 1; b.fill(2);', 'a[1] + a[2] + b[0] + c[1]')),
  '`in`': agree(`+('length' in [])`, `+('map' in [])`, `+(2 in [1, 2])`, `+('x' in [])`, `+('toString' in {})`, `+('x' in { set x(v) {} })`),
  '`typeof` a constructor': agree(...['Array', 'Object', 'Promise', 'Math'].map((name) => `+(typeof ${name} === 'function')`)),
  'a cache that is read after it is filled': stores(`const cache = new Map([[1, 7]]);
    function cached(n) { if (!cache.has(n)) cache.set(n, n * 2); return cache.get(n); }
    const first = cached(1), second = cached(4); ${storing('std.range(first).length')} ${storing('std.range(second).length')}`, [7, 8]),
  '`instanceof` a value of the app': refuses(`class Lamp {} ${storing('+(window.lamp instanceof Lamp)')}`, 'must be known at build time'),
  'parsing numbers': agree(`parseFloat(' 1.5e1px')`, `parseInt('-0x1f')`, `Number.parseInt('z', 36)`, `+isNaN(parseInt('px'))`, `+isNaN('1e')`),
  'strings': agree(`+'#1234'.substring(3, 1)`, `'A'.charCodeAt(0)`, `'xyx'.indexOf('x', 1)`, `+'123'[1]`, `'ab'.charAt(5).length`),
  'patterns and padding': agree(`+'1-2-3'.replace(/-/g, '')`, `'a.b.c'.replace(/\\./, '').length`, `+'7'.padEnd(4, '12')`,
    `parseInt((255).toString(16).padStart(3, '1'), 16)`),
  'a pattern with syntax': isRead(`const n = 'abc'.replace(/./g, '').length;`, 'd.f32(n)'),
  'typed arrays': agree('new Uint8Array([300])[0]', 'Int16Array.of(40000)[0]', 'Uint16Array.from([1, 2]).byteLength', 'Float32Array.BYTES_PER_ELEMENT'),
  'objects and functions': agree('structuredClone({ a: [1, 2] }).a[1]', `+Object.hasOwn({ a: 1 }, 'a')`, 'Math.max.apply(null, [1, 3])',
    '((parts, n) => parts[1].length + n)`a${4}bc`', '(() => { const m = new Map([[1, 2], [3, 4]]); m.delete(1); return m.get(3) + m.size; })()'),
  'writes to a temporary': agree('[3, 1, 2].sort()[0]', '[1, 2].slice().reverse()[0]', 'Object.assign({}, { n: 1 }, { n: 2 }).n', 'new Map().set(1, 2).set(3, 4).get(1)'),

  'holes': agree('Array(3).map(() => 5)[0] ?? 7', '[1, , 3].filter(() => true).length', 'Object.keys([1, , 3]).length',
    '[...Array(2)].map(() => 5)[1]', '[1, , 3].reduce((n) => n + 1, 0)', '+Array(2).every(() => false)', '[, 1].findIndex((x) => !x)'),
  'holes in copies': agree('[1, , 3].flat().length', '[1, , 3].concat([4, , 5]).filter(() => true).length', 'Object.keys([1, , 3].slice()).length'),
  'numbers in other bases, and zeros': agree(`Number('0b11') + Number('0o17')`, '+(1 / Math.max(-0, 0) > 0)', '+(1 / Math.min(0, -0) > 0)'),
  'a field that is read before it is set': agree(
    after('class A { constructor() { this.y = this.x ?? 1; } } class B extends A { x = 5; }', 'new B().y'),
    after('class A { x = 1; y = this.twice(); twice() { return this.x * 2; } } class B extends A { x = 5; }', 'new B().y'),
    after('class A { y = this.x ?? 1; x = 5; }', 'new A().y'),
    after('class A { x; constructor() { this.x = 1; const old = this.x; this.x += 0; this.y = old; } }', 'new A().y'),
    after('class A { constructor() { this.x = 1; const old = this.x; this.x = this.x + 2; this.y = old * 10 + this.x; } }', 'new A().y'),
    after('class A { constructor() { this.x = 0; for (const n of [1, 2]) this.x = this.x + n; } }', 'new A().x'),
    after('class A { #a = 1; b = 1; n = Object.keys(this).length; c = 2; }', 'new A().n'),
    after('class A { x = 1; y = this.x * 2; } const a = new A(); a.x = 4;', 'a.x * 10 + a.y'),
    after('class A { n = 1; constructor() { return { n: 7 }; } }', 'new A().n')),
  'what a callee read before its caller wrote': agree(
    after('const a = [1], r = ((list) => ({ n: list.length }))(a); a.push(2);', 'r.n'),
    after('let n = 1; const get = () => ({ n }), r = get(); n = 2;', 'r.n'),
    after('const keep = (o) => { const { n } = o; return () => n; }, o = { n: 1 }, get = keep(o); o.n = 2;', 'get()'),
    after('class A { constructor(o) { this.n = o.in.n; } } const o = { in: { n: 1 } }, a = new A(o); o.in.n = 2;', 'a.n')),
  'a list that a callee measures and its caller fills': isRead(`function make() { const list = []; return { list, n: list.length }; }
    function fill() { const made = make(); made.list.push(1); return made; } const made = fill();`, 'made.n'),
  'prototypes': agree('Object.create({ n: 7 }).n', '({ __proto__: { n: 7 } }).n', 'Object.keys(Object.create({ n: 7 })).length'),
  'a private name that a base class has too': isRead(`class A { #n = 1; a() { return this.#n; } } class B extends A { #n = 2; }
    const n = new B().a();`, 'd.f32(n)'),
  'a GPU method that is replaced': refuses(`class A { n() { 'use gpu'; return 1; } } A.prototype.n = () => { 'use gpu'; return 2; };
    const a = new A(); ${storing('a.n()')}`, '`n` is written here'),
  'a resource of a decorated class': binds(`@component({}) class A { u = ${UNIFORM}; start() { ${storing('this.u.$')} } }`, 1),
  async 'a method that runs on an heir'() {
    const programs = await programsOf(`class A { n = 1; start() { ${storing('d.f32(this.n)')} } }
      const heir = Object.create(new A(), { n: { value: 2 } }); heir.start();`);
    assert.deepEqual(programs.map(({ overrides }) => overrides.length), [1]);
  },
  'NaN as a key': agree('new Set([NaN, NaN]).size', '+[NaN].includes(NaN)', '[NaN].indexOf(NaN)'),
  "TypeGPU's guards": stores(`import * as t from 'typegpu'; const u = ${UNIFORM}, s = root.createComparisonSampler({ compare: 'less' });
    const bits = [t.isUniformBinding(u), t.isMutableBinding(u), t.isBufferBinding(out), t.isSampler(s), t.isComparisonSampler(s),
      t.isAccessor(tgpu.accessor(d.f32)), t.isAccessor(tgpu.mutableAccessor(d.f32)), t.isTgpuFn(tgpu.fn([])\`() {}\`), Array.isArray(d.vec2f())];
    const n = bits.reduce((all, bit) => all * 2 + +bit, 0); ${storing('n')}`, [0b101011011]),

  'a list that is filled in the block around the root': stores(`function start() { try { const a = []; for (const n of [1, 2]) a.push(n);
    ${storing('a.length')} } catch {} } start();`, [2]),
  'a list that the block goes on filling': isRead(`function start() { { const a = [1]; a.push(2); ${storing('a.length')} a.push(3); } } start();`, '1'),
  'a loop that changes its list': isRead('function f() { const a = [1, 2]; let n = 0; for (const [i, x] of a.entries()) { a[1] = 5; n += x; } return n; } const n = f();', 'n'),
  'a loop that adds to its set': isRead('function f() { const s = new Set([1]); let n = 0; for (const x of s) { s.add(2); n++; } return n; } const n = f();', 'n'),
  'a shifted view': isRead('const a = new Float32Array(2); a.subarray(1)[0] = 3;', 'a[1]'),
  "a matrix's column": isRead('function f() { const m = d.mat2x2f(); m.columns[0].x = 7; return m; } const m = f();', 'm.columns[0].x'),
  'a handler that returns early': isRead('function f() { try { risky(); } catch { return 2; } return 1; } const n = f();', 'n'),
  'a control panel': isRead(`const c = { n: 1 }; gui.add(c, 'n').onChange(draw);`, 'c.n'),
  'a control for each key': isRead('const c = { n: 1 }; for (const key in c) gui.add(c, key);', 'c.n'),
  'a property without a control': stores(`const c = { n: 1, m: 2 }; gui.add(c, 'n'); console.log(c, 'm'); ${storing('c.m')}`, [2]),
  'an animation': isRead('const c = { n: 1 }; tween.to(c, { n: 5 });', 'c.n'),
  'a destination whose result is used': isRead(`import { mat4 } from 'matrices'; const m = d.mat4x4f(); send(mat4.mul(a, b, m));`, 'm.columns[0].x'),
  'a data view': isRead('const a = new Float32Array(1); new DataView(a.buffer).setFloat32(0, 3);', 'a[0]'),
  "a literal's setter": isRead('const c = { m: 1, get n() { return this.m; }, set n(n) { this.m = n; } }; on(() => { c.n = 3; });', 'c.n'),
  'a later call of the same function': isRead('class Link { n = 1; constructor(last) { if (last) last.n = 5; } } const a = new Link(); new Link(a);', 'a.n'),
  'a result that a handler may replace': isRead('function f() { try { risky(); return 1; } catch { return 2; } } const n = f();', 'n'),
  async 'a handler that other code calls'() {
    const programs = await programsOf(`function make(n: number) { ${storing('n')} } make(1); export const controls = { onChange: make };`);
    assert.deepEqual(programs.map(({ overrides }) => overrides.length), [0, 1]);
  },

  'types from interfaces and intersections': isRead('interface A { n: number } interface B extends A {} const c: Partial<B> & { v: d.v2f } = load();', 'c.n + c.v.x'),
  'types from defaults': isRead('const first = { v: d.vec2f() }; const a = { ...first, ...load() }, b: typeof first = load();', 'a.v.x + b.v.y'),
  'types from what is replaced': isRead('const c = { n: 1.5 }; function make(n) { c.n = n; return c; } const made = make(load());', 'made.n * 2'),
  'types from names': isRead(`const t = Date.now(), n = parseFloat(text), has = root.enabledFeatures.has('subgroups');`, 'has ? t + n : window.innerWidth + 1'),

  'types from assignments': isRead('let v; on(() => { v = d.vec2f(Math.random()); });', 'v.x'),
  async 'the paths of default exports, static fields and getters'() {
    const [{ overrides }] = await programsOf({
      'main.ts': `${HEADER} import state from './state'; class Sun { static power = 1; } on(() => { state.time++; Sun.power++; });
        ${storing('state.time + state.twice + Sun.power')}`,
      'state.ts': 'export default { time: 0, get twice() { return this.time * 2; } };',
    });
    assert.deepEqual(overrides.map(({ name }) => name), ['state.time', 'state.twice', 'Sun.power']);
  },

  'a list that its module fills': stores(`const sizes = []; for (let i = 1; i < 3; i++) sizes.push(i); sizes.forEach((n) => { ${storing('n')} });`, [1, 2]),
  'a layout that its module fills': binds(`const entries = {}; for (const key of ['a', 'b']) entries[key] = { uniform: d.f32 };
    const layout = tgpu.bindGroupLayout(entries); ${storing('layout.$.b')}`, 2),
  'a layout that only the app can fill': refuses(`const entries = {}; if (wanted) entries.a = { uniform: d.f32 };
    const layout = tgpu.bindGroupLayout(entries); ${storing('layout.$.a + layout.$.a')}`, '`entries` is written here'),
  'resources that take turns': binds(`const a = ${UNIFORM}, b = ${UNIFORM}; let x = a, y = a; on(() => { x = b; y = b; }); ${storing('x.$ + y.$')}`, 2),
  'resources that a function pushes': binds(`const all = []; on(() => { all.push(${UNIFORM}); all.push(${UNIFORM}); }); ${storing('all[0].$ + all[1].$')}`, 2),
  'a resource at an index of the app': binds(`const all = [${UNIFORM}, ${UNIFORM}]; export let i = 0; ${storing('all[i].$')}`, 1),
  'a resource that may fail to load': binds(`function load() { if (failed) return null; return root.createBuffer(d.f32); }
    const u = load().as('uniform'); ${storing('u.$')}`, 1),
  'resources in hooks': binds(`function App() { const [a, setA] = useState(null), b = useRef(); const [c] = useState(() => ${UNIFORM});
    useEffect(() => { setA(${UNIFORM}); b.current = ${UNIFORM}; }); useEffect(() => { ${storing('a.$ + b.current.$ + c.$')} }); }`, 3),
  'a slot that unknown code may bind': refuses(`const slot = tgpu.slot(0); ${storing('slot.$', 'root.pipe(configure)')}`, 'whether this slot is bound'),
  'a root that extends itself': async () => assert((await compile(`const slot = tgpu.slot(0); let r = root; r = r.with(slot, 1); ${storing('slot.$', 'r')}`)).errors.length),

  'a method under another name': stores(`const { createGuardedComputePipeline: make } = root; make(${callback(1)});
    const bound = root.createGuardedComputePipeline.bind(root); bound(${callback(2)}); root['createGuardedComputePipeline'](${callback(3)});`, [1, 2, 3]),
  'a root in a generator': stores(`function* steps() { yield 0; ${storing('1')} }`, [1]),
  'a dynamic import': stores(`async function f() { const { tgpu: late } = await import('typegpu'); late.resolve([${KERNEL}]); }`, [1]),
  async 'entry functions from factories and imported shells'() {
    const programs = await programsOf({
      'main.ts': `${HEADER} import { shell } from './shell'; const make = () => shell${KERNEL}; export const a = make(), b = shell${KERNEL};`,
      'shell.ts': `import { tgpu } from 'typegpu'; export const shell = tgpu.computeFn({ workgroupSize: [1] });`,
    });
    assert.deepEqual(programs.map(({ name }) => name), ['a', 'b']);
  },
});
