// Finding roots, their calling contexts and their variants.
import assert from 'node:assert/strict';
import { suite } from '../rig.mjs';
import { compile, HEADER, programsOf, storedBy } from './compile.mjs';

/** A pipeline that stores this expression. */
const storing = (value, receiver = 'root') => `${receiver}.createGuardedComputePipeline(() => { 'use gpu'; out.$ = ${value}; })`;

const stores = (source, expected) => async () => assert.deepEqual(storedBy(await programsOf(source)).sort(), expected);

const refuses = (source, ...texts) => async () => {
  const { errors, stderr } = await compile(source);
  assert.equal(errors.length, 1, stderr);
  for (const text of texts) assert(stderr.includes(text), `does not say "${text}": ${stderr}`);
};

const SLOT = `const level = tgpu.slot(0);\nconst main = () => { 'use gpu'; out.$ = level.$; };\n`;

await suite({
  'a function is compiled for each call': stores(`function make(n: number) { return ${storing('n')}; } make(1); make(2); make(1);`, [1, 2]),
  'callers of callers': stores(`const make = (n) => ${storing('n')}; const twice = (n) => make(n * 2); twice(1); twice(3);`, [2, 6]),
  'array callbacks': stores(`[1, 2].flatMap((a) => [a, a + 2]).forEach((n) => ${storing('n')});`, [1, 2, 3, 4]),
  'loops': stores(`for (const [, n] of Object.entries({ a: 1, b: 2 })) ${storing('n')};
    for (let i = 3; i < 5; i++) { const n = i; ${storing('n')}; }`, [1, 2, 3, 4]),
  'constructors, fields and methods': stores(`class Pass {
      #root; #size; first = ${storing('1')};
      constructor(root, size) { this.#root = root; this.#size = size; ${storing('size', 'this.#root')}; }
      rebuild(extra) { return ${storing('this.#size + extra', 'this.#root')}; }
    }
    class Wide extends Pass { constructor(root) { super(root, 5); } }
    new Pass(root, 2).rebuild(1); new Wide(root);`, [1, 2, 3, 5]),
  'a class that nothing constructs': stores(`export class Pass { n = 4; constructor(private gpu) {} build() { return ${storing('this.n', 'this.gpu')}; } }`, [4]),
  'a callback of unknown code': stores(`const n = 3; addEventListener('click', async () => { await 0; ${storing('n')}; });`, [3]),
  'a caller in an optional chain': stores(`const hooks = {}; const make = (n) => ${storing('n')}; hooks.missing?.(make); ${storing('1')}; [2].map(make);`, [1, 2]),
  'callers that call each other': stores(`function outer(n) { const inner = (m) => { ${storing('4')}; outer(m); }; watch(() => inner(n)); } watch(outer);`, [4]),
  'promises': stores(`async function load() { return { n: 6 }; } load().then(({ n }) => ${storing('n')});`, [6]),
  'a static condition rules a root out': stores(`const fancy = false; if (fancy) ${storing('missing')}; else ${storing('1')};`, [1]),
  'a variable that a function computes': stores(`function make(wide) { let n = 1; if (wide) n = 8; return ${storing('n')}; } make(true); make(false);`, [1, 8]),
  'slots bound on the root and by pipe': stores(`${SLOT}root.with(level, 1).createGuardedComputePipeline(main);
    root.with(level, 1).pipe((config) => config.with(level, 2)).createGuardedComputePipeline(main);`, [1, 2]),
  'a choice of functions': stores(`const one = () => { 'use gpu'; return 1; }; const two = () => { 'use gpu'; return 2; };
    const pick = innerWidth > 9 ? one : two; ${storing('pick()')};`, [1, 2]),
  'a reassigned function': stores(`let pick = () => { 'use gpu'; return 1; };
    onclick = () => { pick = () => { 'use gpu'; return 2; }; }; ${storing('pick()')};`, [1, 2]),
  'a table under an unknown key': stores(`const modes = { a: () => { 'use gpu'; return 1; }, b: () => { 'use gpu'; return 2; } };
    export function make(key) { const chosen = modes[key]; return ${storing('chosen()')}; }`, [1, 2]),
  'one condition decides once': stores(`const wide = root.enabledFeatures.has('subgroups');
    const first = wide ? 'a' : 'bb'; const second = wide ? 'ccc' : 'dddd'; ${storing('first.length * 10 + second.length')};`, [13, 24]),
  'a reassigned string': stores(`let mode = 'a'; onclick = () => { mode = 'b'; }; ${storing("mode === 'a' ? 1 : 2")};`, [1, 2]),
  'a choice of roots': stores(`${SLOT}const bound = innerWidth ? root.with(level, 1) : root.with(level, 2); bound.createGuardedComputePipeline(main);`, [1, 2]),

  async 'a replaced resource is one program'() {
    const programs = await programsOf(`let gain = root.createUniform(d.f32); onresize = () => { gain = root.createUniform(d.f32); };
      let state; function setUp() { state = { bias: root.createUniform(d.f32) }; } setUp(); ${storing('gain.$ + state.bias.$')};`);
    assert.deepEqual(programs.map(({ bindings }) => bindings.length), [4]);
  },

  async 'pipelines as TypeGPU 0.9 spells them'() {
    const programs = await programsOf(`const level = tgpu.slot(0), shade = tgpu.fragmentFn({ out: d.vec4f })(() => d.vec4f(1));
      const main = tgpu.computeFn({ workgroupSize: [1] })(() => { out.value = level.value; });
      root['~unstable'].with(level, 3).withCompute(main).createPipeline();
      root['~unstable'].withVertex(common.fullScreenTriangle, {}).withFragment(shade, {}).withPrimitive({}).createPipeline();`);
    assert.deepEqual([storedBy(programs)[0], programs[1].entryPoints.length], [3, 2]);
  },

  async 'names'() {
    const programs = await programsOf(`const plain = ${storing('1')}.withTimestampWrites({});
      const all = [2, 3].map((n) => ${storing('n')}); const table = { blur: ${storing('4')} };
      class Pass { #own; constructor() { this.#own = ${storing('5')}; } } ${storing('6')};`);
    assert.deepEqual(programs.map(({ name }) => name), ['plain', 'all', 'all_2', 'blur', 'own', 'pipeline']);
  },

  async 'exported entry functions that no pipeline uses, in imported files too'() {
    const entry = (name) => `export const ${name} = tgpu.computeFn({ workgroupSize: [1] })(() => { 'use gpu'; });\n`;
    const programs = await programsOf({
      'main.ts': `${HEADER}import { used } from './other';\nconst pipeline = root.createComputePipeline({ compute: used });`,
      'other.ts': `import tgpu from 'typegpu';\n${entry('used')}${entry('spare')}`,
    });
    assert.deepEqual(programs.map(({ name }) => name), ['pipeline', 'spare']);
  },

  async "WebGPU's own pipelines and a project's own methods are no roots"() {
    const programs = await programsOf(`root.device.createComputePipeline({ layout: 'auto', compute: { module } });
      class App { createRenderPipeline() { return ${storing('1')}; } } new App().createRenderPipeline(); Promise.resolve([1]);`);
    assert.equal(programs.length, 1);
  },

  async 'a failed root does not stop the others'() {
    const { programs, errors } = await compile(`${storing('missing')}; ${storing('2')};`);
    assert.deepEqual([storedBy(programs), errors.map(({ line }) => line)], [[2], [4]]);
  },

  async 'hooks'() {
    const programs = await programsOf({ 'main.tsx': `import { d } from 'typegpu';
      import { useRoot, useMutable } from '@typegpu/react';
      import { useMemo } from 'react';
      function View({ n }) {
        const root = useRoot(), out = useMutable(d.f32), twice = useMemo(() => n * 2, [n]);
        const pipeline = useMemo(() => ${storing('twice')}, []);
        const rebuild = () => ${storing('7')};
        return <canvas onClick={rebuild} />;
      }
      export const App = () => <><View n={1} /><View n={2} /></>;` });
    assert.deepEqual(storedBy(programs), [2, 4, 7]);
  },

  async '--entry picks a root or a function, and suggests one'() {
    const source = `const first = ${storing('1')}; const second = ${storing('2')}; const scale = (v: d.v2f, by: number) => { 'use gpu'; return v * by; };`;
    assert.deepEqual(storedBy(await programsOf(source, '--entry', 'second')), [2]);
    assert.match((await programsOf(source, '--entry', 'scale'))[0].code, /fn scale\(v: vec2f, by: f32\) -> vec2f/);
    assert.match((await compile(source, '--entry', 'secnd')).stderr, /did you mean `second`/);
  },

  'a function that only the app knows': refuses(`export function make(shade) { return ${storing('shade(1)')}; }`, '`shade` is a parameter'),
  'a count that only the app knows': refuses(`const count = Math.floor(innerWidth / 8);
    root.createGuardedComputePipeline(() => { 'use gpu'; for (const i of tgpu.unroll(std.range(count))) out.$ += i; });`, 'must be known at build time', '`innerWidth` exists only'),
  'an import that does not resolve': refuses(`import { shade } from 'absent'; import 'unused'; ${storing('shade()')};`, "'absent'"),
  'a value from an import that does not resolve': refuses(`import { gain } from './absent'; ${storing('d.f32(gain)')};`, "'./absent'"),
  'too many variants': refuses(`const of = (key) => 'abcdefghij'.split('')[key];
    const [a, b, c] = [of(innerWidth), of(innerHeight), of(devicePixelRatio)]; ${storing("a + b + c === 'abc' ? 1 : 2")};`, 'variants', 'can go 10 ways'),
});
