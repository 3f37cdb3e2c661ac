// Code that would never end, or never fit, is refused at a position or left to the app.
import assert from 'node:assert/strict';
import { suite } from '../rig.mjs';
import { compile, programsOf } from './compile.mjs';

const storing = (value) => `root.createGuardedComputePipeline(() => { 'use gpu'; out.$ = ${value}; });`;
const running = (body) => `root.createGuardedComputePipeline(() => { 'use gpu'; ${body} });`;
const lines = (count, line) => Array.from({ length: count }, (_, i) => line(i)).join('\n');

const refuses = (source) => async () => {
  const { errors } = await compile(source);
  assert(errors.length > 0 && errors.every(({ line }) => line >= 4), JSON.stringify(errors));
};

const isHole = (source) => async () => assert.equal((await programsOf(source))[0].overrides.length, 1);

await suite({
  'an endless host loop': isHole(`function spin() { let n = 0; while (true) n++; return n; } const n = spin(); ${storing('d.f32(n)')}`),
  'endless host recursion': isHole(`const deep = (n) => deep(n + 1) + deep(n + 2); const n = deep(0); ${storing('d.f32(n)')}`),
  'a doubling string': isHole(`const s0 = 'ab'; ${lines(60, (i) => `const s${i + 1} = s${i} + s${i};`)} ${storing('s60.length')}`),
  'a doubling array': refuses(`const a0 = [1]; ${lines(60, (i) => `const a${i + 1} = [...a${i}, ...a${i}];`)} ${storing('a60.length')}`),
  'a doubling literal': refuses(running(`const o0 = { n: out.$ }; ${lines(80, (i) => `const o${i + 1} = { a: o${i}, b: o${i} };`)} out.$ = o80;`)),
  'a doubling closure': refuses(running(`const f0 = () => { out.$++; }; ${lines(60, (i) => `const f${i + 1} = () => { f${i}(); f${i}(); };`)} f60();`)),
  'nested unrolling': refuses(running(`${lines(6, (i) => `for (const i${i} of tgpu.unroll(std.range(1000)))`)} out.$++;`)),
  'a constant made of itself': refuses(`const a = b + 1, b = a + 1; ${running('for (const i of tgpu.unroll(std.range(a))) out.$++;')}`),
  'an object that holds itself': refuses(`function make() { const o = { n: 1 }; o.self = o; return o; } const o = make(); ${storing('o')}`),
  'a slot that holds itself': refuses(`const a = tgpu.slot(); const b = tgpu.lazy(() => a.$); ${storing('a.$').replace('root', 'root.with(a, b)')}`),
  'a class that extends itself': refuses(`class A extends B {} class B extends A {} const a = new A(); ${storing('a.n')}`),
  'deep schemas': refuses(`const S0 = d.f32; ${lines(200, (i) => `const S${i + 1} = d.struct({ a: S${i} });`)} ${storing('S200().a')}`),
  'a huge array': refuses(`const big = tgpu.privateVar(d.arrayOf(d.mat4x4f, 999999999)); ${storing('big.$[0].columns[0].x')}`),
  'deep branches': refuses(running(`${lines(200, (i) => `if (out.$ > ${i})`)} out.$++;`)),
  'an endless loop': refuses(running('while (true) out.$++;')),

  async 'a chain of constants far longer than evaluation may nest'() {
    const [{ code }] = await programsOf(`const c0 = 0; ${lines(5000, (i) => `const c${i + 1} = c${i} + 1;`)} ${storing('c5000')}`);
    assert.match(code, /out = 5000/);
  },

  async 'a chain of 590 bare calls'() {
    await programsOf(`const f0 = (x: number) => { 'use gpu'; return x; };
      ${lines(590, (i) => `const f${i + 1} = (x: number) => { 'use gpu'; return f${i}(x); };`)} ${storing('f590(out.$)')}`, '--minify');
  },

  async 'long chains of calls, constants, operators and `else if`'() {
    await programsOf(`const f0 = (x: number) => { 'use gpu'; return x; }; const c0 = 1;
      ${lines(400, (i) => `const f${i + 1} = (x: number) => { 'use gpu'; return f${i}(x) + 1; }; const c${i + 1} = c${i} + 1;`)}
      ${running(`out.$ = f400(out.$) + c400 ${' + out.$'.repeat(400)};
        ${lines(100, (i) => `if (out.$ === ${i}) out.$ = ${i * 7}; else`)} out.$ = 0;`)}`);
  },
});
