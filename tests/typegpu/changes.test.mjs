// No value that the project changes is compiled in, and what it leaves alone is. In each case the shader reads one
// expression, whose first value is 1234.5.
import assert from 'node:assert/strict';
import { tally, tercet } from '../rig.mjs';
import { app, kernel } from './kernels.mjs';

const N = 1234.5;
const later = (code) => `addEventListener('click', () => { ${code} });`;
const light = `const light = { power: ${N}, far: 2 };`;
const Light = `class Light { power = ${N}; set level(v) { this.power = v } dim() { this.power /= 2 } }`;

// Ways for `light` to leave the project and reach `dim`.
const COMES_BACK = {
  "a timer's argument": 'setTimeout(dim, 10, light);',
  "a global's wrapper": `const slow = throttle(dim, 10); ${later('slow(light)')}`,
  "a package's wrapper": `import { debounce } from 'timing'; const slow = debounce(10, dim); ${later('slow(light)')}`,
  'a global variable': `globalThis.lamp = light; ${later('dim(lamp)')}`,
  'an element': "const button = document.querySelector('a'); button.lamp = light; button.onclick = (event) => dim(event.target.lamp);",
  'an event': "addEventListener('lit', (event) => dim(event.detail)); dispatchEvent(new CustomEvent('lit', { detail: light }));",
  'an emitter': `import bus from 'bus'; bus.on('lit', dim); ${later("bus.emit('lit', light)")}`,
  'a context': `import { provide, inject } from 'views'; provide('scene', { light }); ${later("dim(inject('scene').light)")}`,
  'a weak reference': `const weak = new WeakRef(light); ${later('dim(weak.deref())')}`,
  'Reflect.apply': later('Reflect.apply(dim, null, [light])'),
  'a rejection': 'new Promise((_, reject) => reject(light)).then(null, dim);',
  'a thrown value': '(async () => { throw light })().catch(dim);',
  'a generator': `function* steps() { dim(yield) } const running = steps(); running.next(); ${later('running.next(light)')}`,
  'an iterator': 'const all = { [Symbol.iterator]() { return { next: () => ({ value: light }) } } }; for (const item of all) dim(item);',
  'a trap': `const watched = new Proxy(light, { get: dim }); ${later('watched.far')}`,
  'a subclass of Map': `class Lights extends Map {} const all = new Lights(); all.set(1, light); ${later('dim(all.get(1))')}`,
  'a method that is not modelled': later('[light].values().take(1).forEach(dim)'),
};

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
  'a view': ['list[0]', `const list = new Float32Array([${N}]); const { buffer } = list; ${later('new DataView(buffer).setInt8(0, 1)')}`],
  'a borrowed method': ['list[0]', `const list = [${N}, 1]; ${later('Array.prototype.reverse.call(list)')}`],
  'a base class': ['Lamp.power', `class Base { static power = ${N} } class Lamp extends Base {} ${later('Base.power = 1')}`],
  'this.constructor': ['Lamp.power', `class Lamp { static power = ${N}; dim() { this.constructor.power = 1 } } ${later('new Lamp().dim()')}`],
  'an enum': ['Level.High', `enum Level { High = ${N} } ${later('(Level as any).High = 1')}`],
  'a GPU function on a timer': ['light.power', `${light} setTimeout(() => { 'use gpu'; light.power = 1 });`],
  'a forEach that is not an array\'s': ['light.power', `const queue = { forEach(job) { setTimeout(job) } };
    function make() { const made = { power: ${N} }; queue.forEach(() => { made.power = 1 }); return made } const light = make();`],

  'a factory that is given its result': ['light.power', `function make(power, old) { const made = old ?? {}; made.power = power; return made }
    const light = make(${N}); ${later('make(1, light)')}`],
  'a default out parameter': ['light.power', `function make(power, out = {}) { out.power = power; return out }
    const light = make(${N}); ${later('make(1, light)')}`],
  'a write in an attempt': ['light.power', `function make() { const made = { power: 1 }; try { risk(); made.power = ${N} } catch {} return made }
    const light = make();`],
  'an assignment in an attempt': ['power', `function pick() { let picked = 1; try { risk(); picked = ${N} } catch {} return picked }
    const power = pick();`],
  'a result of an attempt': ['light.power', `function make() { try { risk(); return { power: ${N} } } catch { return { power: 1 } } }
    const light = make();`],

  ...Object.fromEntries(Object.entries(COMES_BACK).map(([name, code]) =>
    [name, ['light.power', `${light} const dim = (item) => { item.power = 1 }; ${code}`]])),

  'a method that the outside calls': ['light.power', `${Light} const light = new Light(); new Light().dim(); hold(light); held().dim();`],
  'a setter that the outside calls': ['light.power', `${Light} const light = new Light(); new Light().level = 1; hold(light); held().level = 1;`],
  'a listener object': ['light.power', `class Lamp { power = ${N}; handleEvent() { this.power = 1 } }
    const light = new Lamp(); new Lamp().handleEvent(); addEventListener('click', light);`],
  'a list that comes back': ['list[0]', `const list = [${N}]; hold({ list }); held().list.unshift(1);`],
  'a vector that comes back': ['sun.x', `const sun = d.vec2f(${N}, 1); setTimeout((item) => { item.x = 1 }, 0, sun);`],
  'a merge': ['light.power', `import { merge } from 'objects'; ${light} merge(light, JSON.parse(location.hash));`],

  'a variable, by eval': ['power', `let power = ${N}; ${later("eval('power = 1')")}`],
  'a property, by eval': ['scene.light.power', `const scene = { light: { power: ${N} } }; ${later('eval(location.hash)')}`],
  'a function made from text': ['light.power', `${light} ${later("new Function('item', location.hash)(light)")}`],
  'a required module': ['light.power', `import { light } from './a'; ${later("require('./a').light.power = 1")}`, { 'a.ts': `export ${light}` }],
  'a module that is only required': ['light.power', "import { light } from './a'; require('./b');",
    { 'a.ts': `export ${light}`, 'b.js': "const { light } = require('./a'); light.power = 1;" }],
  'a module with a computed name': ['light.power', "import { light } from './a'; (await import(location.hash)).light.power = 1;",
    { 'a.ts': `export ${light}` }],
  "a field's decorator": ['light.power', `class Lamp { @property() power = ${N} } const light = new Lamp();`],
  "a class's decorator": ['light.power', `@observed export class Lamp { power = ${N} } const light = new Lamp();`],
  "a method's decorator": ['d.f32(power)', `class Lamp { @scaled(2) power() { return ${N} } } const power = new Lamp().power();`],
  "a decorator's argument": ['light.power', `${light} const dims = (item) => { item.power = 1; return () => {} }; class A { @dims(light) a }`],
  'a decorator that gives a subclass': ['d.f32(power)', `const dim = (Base) => class extends Base { power() { return 1 } };
    @dim class Lamp { power() { return ${N} } } const power = new Lamp().power();`],
  'a prototype': ['power', `class Lamp {} Lamp.prototype.power = 1; const power = new Lamp().power ?? ${N};`],
  'a replaced method': ['d.f32(power)', `class Lamp { power() { return ${N} } } Lamp.prototype.power = () => 1; const power = new Lamp().power();`],
  'a replaced getter': ['d.f32(light.power)', `class Lamp { get power() { return ${N} } } const light = new Lamp();
    Object.defineProperty(Object.getPrototypeOf(new Lamp()), 'power', { get: () => 1 });`],
  'a prototype that comes back': ['d.f32(power)', `class Lamp { power() { return ${N} } } hold(Lamp); held().prototype.power = () => 1;
    const power = new Lamp().power();`],
  'a new prototype': ['power', `const light = {}; Object.setPrototypeOf(light, { power: 1 }); const power = light.power ?? ${N};`],
  'what an heir inherits': ['heir.power', `${light} const heir = Object.create(light); ${later('light.power = 1')}`],
  'what an heir overrides': ['heir.power', `${light} const heir = Object.create(light); ${later('heir.power = 1')}`],
  'a `var` that may not be declared': ['power', `if (wanted) { var power = ${N} }`],

  'Math.random()': ['d.f32(power)', `const power = Math.random() > 2 ? 1 : ${N};`],
  'a counter that is given a name': ['light.power', light + later("hold(light); let key = 0; key = 'power'; held()[key] = 2")],
  'a numbered property of what leaves': ['levels[1]', `const levels = { 1: ${N} }; ${later('hold(levels); for (let i = 0; i < 4; i++) held()[i] = 2')}`],
  'what an alias of a global keeps': ['light.power', light + later('const page = window; page[name] = light; page.lamp.power = 2')],
  "what an alias of a package's export keeps": ['light.power', `import { all } from 'store'; ${light} ${later('const box = all; box[name] = light; all.lamp.power = 2')}`],
  'Date.now()': ['d.f32(power)', `const power = Date.now() * 0 + ${N};`],
};

const UNCHANGED = {
  'a let that is never assigned': ['power', `let power = ${N};`],
  'a neighbouring property': ['light.power', light + later('light.far = 1')],
  'another instance': ['light.power', `${Light} const light = new Light(), other = new Light(); ${later('other.dim(); other.level = 1')}`],
  'a copy': ['light.power', light + later('const copy = { ...light }; copy.power = 1')],
  'a copied vector': ['sun.x', `const sun = d.vec2f(${N}, 1); ${later('const copy = d.vec2f(sun); copy.x = 1')}`],
  'what a constructor sets': ['light.power', `class Light { constructor(power) { this.power = power } } const light = new Light(${N});`],
  'what a factory fills in': ['light.power', `function make(power, old) { const made = { ...old }; made.power = power; return made }
    const light = make(${N}); ${later('make(1, light)')}`],
  'what an attempt both makes and fills': ['light.power', `function make() { try { const made = {}; made.power = ${N}; return made } finally { done() } }
    const light = make();`],
  'the eye of a view matrix': ['sun.x', `import { mat4 } from 'matrices'; const sun = d.vec3f(${N}); mat4.lookAt(sun, target, up, view);`],
  'what leaves, beside a typed array': ['light.power', light + later('hold(light); const pixels = new Float32Array(9).fill(1); pixels[at] = 2')],
  'what leaves, beside a counted loop': ['light.power', light + later('hold(light); for (let i = 0; i < 4; i++) held()[i * 4] = 2')],
  'a name beside numbered properties': ['light.power', light + later('for (let i = 0; i < 4; i = i + 1) light[Math.floor(i / 2)] = 2')],
  'what is stored in something that may be a schema': ['light.power', `${light} function put(into, key) { into[key] = light; }
    ${later('put({}, name); put(d.f32, name); const { any } = std; any.power = 2')}`],
  'what never leaves': ['light.power', light + later("document.querySelector('a').power = 1")],
  'what the platform only reads': ['light.power', light + later('console.log(light); JSON.stringify(light); held().power = 1')],
  'what leaves, under another key': ['light.power', light + later('hold(light); held().far = 1; held().width = 1; held().classList.add(1)')],
  'what eval does not name': ['light.power', `${light} let far = 1; ${later("eval('far = 2')")}`],
  "a decorated field's neighbour": ['light.power', `class Lamp { @property() far = 2; power = ${N} } const light = new Lamp();`],
  'a method beside a replaced one': ['power', `class Lamp { power() { return ${N} } } Lamp.prototype.far = () => 1; const power = new Lamp().power();`],
  'an heir': ['heir.power', `${light} const heir = Object.create(light); ${later('heir.far = 1')}`],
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
