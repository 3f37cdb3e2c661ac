// No value that the project changes is compiled in, and what it leaves alone is. In each case the shader reads one
// expression, whose first value is 1234.5.
import assert from 'node:assert/strict';
import { tally, tercet } from '../rig.mjs';
import { app, kernel } from './kernels.mjs';

const N = 1234.5;
const later = (code) => `addEventListener('click', () => { ${code} });`;
const light = `const light = { power: ${N}, far: 2 };`;
const Light = `class Light { power = ${N}; set level(v) { this.power = v } dim() { this.power /= 2 } }`;

// [what the shader reads, the code before it, other files]
const CHANGED = {
  'a reassigned let': ['power', `let power = ${N}; ${later('power++')}`],
  'an exported let': ['power', "import { power } from './a';", { 'a.ts': `export let power = ${N};` }],
  'a property': ['light.power', light + later('light.power = 1')],
  'a property, in another module': ['light.power', "import { light } from './a'; import './b';",
    { 'a.ts': `export ${light}`, 'b.ts': `import * as a from './a'; ${later('a.light.power *= 2')}` }],
  'a property of JSON': ['light.power', `import light from './a.json'; ${later('light.power = 1')}`, { 'a.json': `{ "power": ${N} }` }],
  'an alias': ['light.power', `${light} const scene = { lights: [light] }; ${later('const [first] = scene.lights; first.power = 1')}`],
  'a parameter': ['light.power', `${light} const set = (o, key) => { o[key] = 1 }; ${later('set(light, location.hash)')}`],
  'a callback': ['light.power', light + later('[light].forEach((item) => { item.power = 1 })')],
  'a map': ['light.power', `${light} const all = new Map([['sun', light]]); ${later("all.get('sun').power = 1")}`],
  'a promise': ['light.power', `${light} const load = async () => light; load().then((item) => { item.power = 1 });`],
  'a setter': ['light.power', `${Light} const light = new Light(); ${later('light.level = 1')}`],
  'a method': ['light.power', `${Light} const light = new Light(); ${later('light.dim()')}`],
  'a getter over a let': ['light.power', `let power = ${N}; const light = { get power() { return power } }; ${later('power = 1')}`],
  'a replaced parent': ['scene.light.power', `const scene = { light: { power: ${N} } }; ${later('scene.light = { power: 1 }')}`],
  'Object.assign': ['light.power', light + later('Object.assign(light, { power: 1 })')],
  push: ['list.length * 0.5', `const list = Array.from({ length: ${N * 2} }, () => 0); ${later('list.push(1)')}`],
  sort: ['list[0]', `const list = [${N}, 1]; ${later('list.sort()')}`],
  'a typed array': ['list[0]', `const list = new Float32Array([${N}]); ${later('list.set([1])')}`],
  'a component': ['sun.x', `const sun = d.vec2f(${N}, 1); ${later('sun.x = 1')}`],
  'an out parameter': ['sun.x', `import { vec2 } from 'vectors'; const sun = d.vec2f(${N}, 1); ${later('vec2.scale(sun, 2, sun)')}`],
  'Math.random()': ['d.f32(power)', `const power = Math.random() > 2 ? 1 : ${N};`],
  'Date.now()': ['d.f32(power)', `const power = Date.now() * 0 + ${N};`],
};

const UNCHANGED = {
  'a let that is never assigned': ['power', `let power = ${N};`],
  'a neighbouring property': ['light.power', light + later('light.far = 1')],
  'another instance': ['light.power', `${Light} const light = new Light(), other = new Light(); ${later('other.dim(); other.level = 1')}`],
  'a copy': ['light.power', light + later('const copy = { ...light }; copy.power = 1')],
  'a copied vector': ['sun.x', `const sun = d.vec2f(${N}, 1); ${later('const copy = d.vec2f(sun); copy.x = 1')}`],
  'what a constructor sets': ['light.power', `class Light { constructor(power) { this.power = power } } const light = new Light(${N});`],
  'what is only read': ['light.power', light + later('console.log(light); root.createUniform(d.struct({ power: d.f32 }), light)')],
};

await tally(Object.keys({ ...CHANGED, ...UNCHANGED }), (name) => {
  const [value, code, files] = CHANGED[name] ?? UNCHANGED[name];
  const run = tercet(['build', app([code, kernel('main', { value })], files), '--json']);
  assert.equal(run.status, 0, run.stderr || run.stdout.match(/"message": .*/)?.[0]);
  const [{ code: shader, overrides, inputs }] = JSON.parse(run.stdout).programs;
  assert.equal(overrides.length + inputs.length > 0, name in CHANGED, 'is read at run time');
  assert.equal(shader.includes(`${N}`), name in UNCHANGED, 'is compiled in');
});
