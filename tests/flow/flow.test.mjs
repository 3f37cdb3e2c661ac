// What may write an object, and who may call a function. flow.c says how a case asks; the answers follow its source.
import assert from 'node:assert/strict';
import { execute, project, tally, tool } from '../rig.mjs';

const D = "import { d, std, tgpu } from 'typegpu';";
const many = (count, line) => Array.from({ length: count }, (_, i) => line(i)).join('\n');

const crowd = (value) => `const id = (o) => o; ${many(100, () => `id(${value});`)}`;

const cases = {
  'one property leaves the others': ['const a = /*?x*/{ x: 1 }, b = /*?y*/{ x: 1, y: 2 }; a.x = 2; b.x++', 'a.x', ''],
  'another object with the same key': ['const a = /*?x*/{ x: 1 }, b = { x: 1 }; b.x = 2', ''],
  'an alias': ['const a = /*?x*/{}; let b; b = c ? a : null; (b as any).x += 1; delete b?.x', '(b as any).x | b?.x'],
  'a nested path': ['const a = /*?*/{ p: /*?x*/{}, q: /*?x*/{} }; a.p.x = 1', '', 'a.p.x', ''],
  'a parameter and a return': ['const id = (o) => o; function set(o) { o.x = 1 } set(id(/*?x*/{}))', 'o.x'],
  'defaults, rests and spreads': [
    'function f(a = /*?x*/{}, ...r) { a.x = 1; r[0].y = 1 } f(undefined, /*?y*/{}); f(...[/*?y*/{}])',
    'a.x', 'r[0].y', 'r[0].y',
  ],
  arguments: ['function f() { arguments[0].x = 1 } f(/*?x*/{})', 'arguments[0].x'],
  destructuring: [
    'const { a: [p, q], ...r } = { a: [/*?x*/{}, /*?x*/{}], b: /*?y*/{} }; q.x = 1; [r.b.y] = [2]',
    '', 'q.x', 'r.b.y',
  ],
  'a spread copies one level': ['const a = /*?*/{ p: /*?x*/{} }, b = { ...a }; b.p.x = 1; b.k = 2', '', 'b.p.x'],
  'an unknown index spares the length': ['const a = /*?length*/[1], b = /*?0*/[1]; a[i] = 1; b[i] = 1; b[1] = 1', '', 'b[i]'],
  'a constant key': ["const K = 'y', a = /*?x*/{}; a[K] = 1", ''],
  'setting the length': ['const a = /*?0*/[1]; a.length = 0', 'a.length'],
  'mutating methods': [
    'const a = /*?length*/[], b = /*?0*/[2], c = /*?*/[1]; a.push(1); a.sort(); b.fill(0); c.slice().pop(); c.join()',
    'a.push(1)', 'b.fill(0)', '',
  ],
  'moved elements': ['const a = [{}, /*?x*/{}]; a.shift(); a[0].x = 1', 'a[0].x'],
  'pushed elements': ['const a = []; a.push(/*?x*/{}); for (const e of a) e.x = 1', 'e.x'],
  'array callbacks': [
    `const a = [/*?*/{}]; a.forEach((e) => { e.p = 1 }); a.filter(f).map((e) => ({ e }))[0].e.q = 1;
     a.find(f).r = 1; a.reduce((t, e) => e, null).s = 1; [a].flat().at(0).t = 1; Array.from(a, (e) => e.u++)`,
    'e.p | a.filter(f).map((e) => ({ e }))[0].e.q | a.find(f).r | a.reduce((t, e) => e, null).s | [a].flat().at(0).t | e.u',
  ],
  'mapped objects are new': ['const b = [/*?x*/{}].map(() => (/*?x*/{})); b[0].x = 1', '', 'b[0].x'],
  'maps and sets': [
    `const m = /*?*/new Map([['a', /*?*/{}]]), s = /*?*/new Set(); m.get('a').x = 1; for (const [, v] of m) v.y = 1;
     s.add(/*?*/{}); s.forEach((e) => e.z++)`,
    '', "m.get('a').x | v.y", 's.add(/*?*/{})', 'e.z',
  ],
  'entries and values': [
    'const o = { a: /*?*/{} }; for (const [, v] of Object.entries(o)) v.x = 1; Object.values(o)[0].y = 1',
    'v.x | Object.values(o)[0].y',
  ],
  promises: [
    `async function f() { return /*?*/{} } (await f()).x = 1; f().then((o) => o.y++);
     const [p] = await Promise.all([new Promise((done) => done(/*?*/{}))]); p.z = 1`,
    '(await f()).x | o.y', 'p.z',
  ],
  generators: ['function* g() { yield /*?*/{} } for (const o of g()) o.x = 1; g().next().value.y = 1', 'o.x | g().next().value.y'],
  'thrown objects': ['try { throw /*?x*/{} } catch (e) { e.x = 1 }', 'e.x'],
  'Object.assign': [
    'const a = /*?x*/{}, b = /*?y*/{}, c = /*?y*/{}; Object.assign(a, { x: 1 }); Object.assign(b, { x: 1 }); Object.assign(c, u)',
    'Object.assign(a, { x: 1 })', '', 'Object.assign(c, u)',
  ],
  reflection: ["const a = /*?x*/{}; Reflect.set(a, 'x', 1); new Proxy(Object.freeze(a), {}).x = 2", "Reflect.set(a, 'x', 1) | new Proxy(Object.freeze(a), {}).x"],
  'each `new` is its own site': [
    'class C { x = 0; move() { this.x++ } } const a = /*?x*/new C(), b = /*?x*/new C(); a.move()',
    'this.x', '',
  ],
  'a method that nothing calls': ['class C { move() { this.x++ } } export const a = /*?x*/new C()', 'this.x'],
  'a class that nothing constructs': ['export class C { p = /*?x*/{}; move() { this.p.x++ } }', 'this.p.x'],
  inheritance: [
    `class A { constructor(protected p) {} move() { this.p.x = 1 } } class B extends A {}
     class C extends B { constructor(p) { super(p) } move() { super.move() } } new C(/*?x*/{}).move()`,
    'this.p.x',
  ],
  'getters and setters': [
    `class C { #p = /*?x*/{}; get p() { return this.#p } set size(v) { this.s = v; v.y = 1 } }
     const a = /*?s*/new C(), b = /*?s*/new C(); a.p.x = 1; a.size = /*?y*/{}`,
    'a.p.x', 'this.s', '', 'v.y',
  ],
  statics: ['/*?n*/class C { static n = 0; static bump() { this.n++ } } C.n = 1', 'this.n | C.n'],
  'a literal with a method': ['const o = /*?x*/{ x: 0, move() { later(() => this.x++) } }', 'this.x'],
  'call, apply and bind': [
    'function f(a, b) { this.x = b.y = 1 } f.call(/*?x*/{}); f.apply(null, [0, /*?y*/{}]); f.bind(null, 0)(/*?y*/{})',
    'this.x', 'b.y', 'b.y',
  ],
  prototypes: ['function P() {} P.prototype.move = function () { this.x++ }; const p = /*?x*/new P(); p.move()', 'this.x'],
  namespaces: ['namespace N { export const a = /*?x*/{} } N.a.x = 1', 'N.a.x'],
  'through a global': ['window.state = /*?x*/{}; window.state.x = 1; window.other.x = 2', 'window.state.x | window.other.x'],
  'other modules': [
    {
      'a.ts': 'export const a = /*?*/{}; export default /*?*/{}',
      'all.ts': "export * from './a'; export { default as b } from './a'",
      'b.ts': "import { a } from './all'; import * as all from './all'; a.x = 1; all.b.y = 1; (await import('./a')).a.z = 1",
    },
    "a.x | (await import('./a')).a.z", 'all.b.y',
  ],
  'each native call is its own site': [
    `${D} const a = /*?*/d.vec3f(1), b = /*?*/d.vec3f(1).add(a), c = d.vec3f(a); b.x = 1; c.y = 1; std.abs(a); a.add(b)`,
    '', '',
  ],
  'inside a native result': [`${D} const S = d.struct({ p: d.vec2f }), s = /*?x*/S(); s.p.x = 1`, 's.p.x'],
  'GPU code writes nothing': [
    `${D} const a = /*?*/{}; const f = () => { 'use gpu'; a.x = 1 }; const shell = tgpu.fn([]);
     tgpu.computeFn({})(() => { a.y = 1; f() }); shell(() => { a.z = 1 }); root.createGuardedComputePipeline(f)`,
    '',
  ],
  'unless the host runs it': [`${D} const f = (v) => { 'use gpu'; v.x = 1 }; f(/*?x*/d.vec2f())`, 'v.x'],
  'escaping is no write': ["import { keep } from 'lib'; const a = /*?*/{}; keep(a); console.log(a); Math.max(...a)", ''],
  'a package may give back its argument': [
    "import { ref, memo } from 'lib'; ref(/*?x*/{}).current.x = 1; memo(() => (/*?y*/{})).y = 1",
    'ref(/*?x*/{}).current.x', 'memo(() => (/*?y*/{})).y',
  ],
  'out parameters': [
    `${D} import { m } from 'lib'; const a = /*?*/d.mat4x4f(), b = /*?*/d.mat4x4f(), out = /*?*/d.mat4x4f();
     const product = m.mul(a, b); m.lerp(0, a, b, out)`,
    '', '', 'm.lerp(0, a, b, out)',
  ],
  'an out parameter in front': ["import { m } from 'lib'; const out = /*?0*/[0, 0]; m.scale(out, 2)", 'm.scale(out, 2)'],
  'the platform fills only some': [
    'const a = /*?*/new Uint8Array(4), b = /*?*/new Uint8Array(4); queue.writeBuffer(u, 0, a); crypto.getRandomValues(b)',
    '', 'crypto.getRandomValues(b)',
  ],
  'views of one buffer': ['const a = /*?0*/new Float32Array(4), b = new Uint32Array(a.buffer); b.set([1])', 'b.set([1])'],
  'what packages export': ["import { table, v } from 'lib'; /*?*/0; table.push(1); v.add(1); document.title = ''", 'table.push(1)'],
  callers: ['/*!*/function f() {} const o = { g: f }; f(1); o.g(2); [1].map(f); on(f); o.h()', 'f(1) | o.g(2) | [1].map(f) | on(f)'],
  'callers through a callback': ['const run = (job) => job(1); run(/*!*/() => {})', 'job(1)'],
  'callers of a class': ['/*!*/class A {} class B extends A { constructor() { super() } } new A(); new B()', 'new A() | new B()'],
  'callers of a method': ['class A { m/*!*/() {} } class B { m() {} } new A().m(); new B().m()', 'new A().m()'],
  'callers on an unknown receiver': ['export function f(list) { list.map(/*!*/() => {}) }', 'list.map(/*!*/() => {})'],
  components: [{ 'a.tsx': 'const A = /*!*/({ p }) => { p.x = 1 }; <div><A p={/*?x*/{}} /></div>' }, '<A p={/*?x*/{}} />', 'p.x'],
  'a class that may extend itself': ['let A = class {}; A = class extends A {}; const a = /*?x*/new A(); a.x = 1', 'a.x'],
  'a crowd of objects': [
    `${crowd('{}')} const a = /*?x*/{ p: /*?y*/{} }, b = /*?x*/{}; id(a).x = 1; id(a).p.y = 1; id(a).q = /*?z*/{}; a.q.z = 1`,
    'id(a).x', 'id(a).p.y', '', 'a.q.z',
  ],
  'a crowd of arrays': [`${crowd('[]')} const a = /*?*/[]; id(a).push(/*?x*/{}); a[0].x = 1`, 'id(a).push(/*?x*/{})', 'a[0].x'],
  'a crowd of vectors': [`${D} ${crowd('d.vec2f()')} id(/*?x*/d.vec2f()).x = 1`, 'id(/*?x*/d.vec2f()).x'],
  'a crowd of instances': [`class C { m() { this.x = 1 } } ${crowd('new C()')} id(/*?x*/new C()).m()`, 'this.x'],
  'a crowd of functions': [`${crowd('() => {}')} const f = /*!*/(o) => o; id(f)(/*?x*/{}).x = 1`, 'id(f)(/*?x*/{})', 'id(f)(/*?x*/{}).x'],
  'a typed array holds no object': ['const list = new Float32Array(2); list[i] = /*?x*/{}; list.fill(/*?x*/{}); list[0].x = 1', '', ''],
  "what is stored in a crowd of the platform's things escapes": [
    `${crowd('JSON.parse(text)')} const a = id(JSON.parse(text)); a[key] = /*?x*/{}; a.lamp.x = 1`, 'a.lamp.x',
  ],
  'but does not come out of the others': [
    `${crowd('JSON.parse(text)')} id(JSON.parse(text))[key] = /*?length*/[]; const page = document.body(); id(page); page.classList.add(name)`, '',
  ],
  'too much to solve': [
    `const id = (o) => o; ${many(3000, (i) => `const c${i} = id(class {});`)} const a = /*?x*/{}; other.x = 1; other.y = 1`,
    'other.x',
  ],
  'a package holds data, not its own objects or functions': [
    "import { make } from 'lib'; const f = /*!*/() => {}; make(1, f).run()",
    'make(1, f)',
  ],
  'a root from a package keeps nothing': ["import { use } from 'lib'; use().createUniform(/*?x*/{}).x = 1", ''],
  'but the project may have such methods': [
    'namespace N { export function createA(o) { o.x = 1 } } N.createA(/*?x*/{}); ({ createB(o) { o.y = 1 } }).createB(/*?y*/{})',
    'o.x', 'o.y',
  ],
  'a method under an unknown key': ['class C { m(o) { o.x = 1 } } new C()[name](/*?x*/{})', 'o.x'],
  'a long chain': [`const a = /*?x*/{}, b = ${many(2500, () => 'a ||')} a; b.x = 1`, 'b.x'],
};

await tally(Object.keys(cases), (name) => {
  const [source, ...answers] = cases[name];
  const files = typeof source === 'string' ? { 'a.ts': source } : source;
  const run = execute(tool('flow'), Object.keys(files), { cwd: project(files) });
  assert.equal(run.status, 0, run.stderr);
  assert.equal(run.stdout, answers.map((answer) => `${answer}\n`).join(''), JSON.stringify(run.stdout));
});
