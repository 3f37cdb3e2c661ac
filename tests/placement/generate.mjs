// Random renderFns, and for negative seeds ordinary pipelines. `node tests/placement/generate.mjs SEED` prints one.
//
// Every expression has a level, the earliest stage that can have it, so that each pin can hold. Functions are
// continuous and values stay small, so that rounding cannot change the picture by much.
import { pathToFileURL } from 'node:url';

const [HOST, CONVERGENT, VERTEX, FRAGMENT] = [0, 1, 2, 3];
const WIDTHS = [1, 2, 3, 4];

export const INPUTS = {
  viewProj: [1.9, 0.1, 0.1, 0.15, -0.1, 1.8, 0.2, 0.25, 0.2, -0.1, -0.95, -1, 0, 0, 1.6, 2.4],
  turn2: [0.8, 0.6, -0.6, 0.8],
  turn3: [0.8, 0.5, -0.3, -0.6, 0.7, 0.2, 0.1, -0.4, 0.9],
  turn4: [0.7, 0.5, -0.1, 0.5, -0.5, 0.7, 0.5, 0.1, 0.5, -0.1, 0.7, -0.5, -0.1, -0.5, 0.5, 0.7],
  time: 0.73,
  gain: -0.41,
  wind: [0.35, -0.62],
  lamp: { position: [0.4, 0.9, -0.3], color: [0.9, 0.5, 0.2, 0.7] },
  tints: [[0.2, 0.7, 0.4], [0.9, 0.1, 0.5], [0.3, 0.3, 0.8]],
  on: true,
  off: false,
  count: 3,
};

const PRELUDE = `import tgpu, { d, std } from 'typegpu';
import { cpu, flat, fragment, renderFn, vertex } from 'tercet';

const layout = tgpu.bindGroupLayout({ settings: { uniform: d.vec4f } });
export let viewProj = d.mat4x4f(), turn2 = d.mat2x2f(), turn3 = d.mat3x3f(), turn4 = d.mat4x4f();
export let time = d.f32(0), gain = d.f32(0), wind = d.vec2f(), lamp = { position: d.vec3f(), color: d.vec4f() };
export let tints = [d.vec3f(), d.vec3f(), d.vec3f()], on = true, off = false, count = d.i32(0);
const steps = [d.vec2f(0.1, 0.9), d.vec2f(0.7, -0.4), d.vec2f(-0.5, 0.3)];
`;

const value = (text, width, level) => ({ text, width, level });
const GLOBALS = [
  value('time', 1, HOST), value('gain', 1, HOST), value('wind', 2, HOST), value('lamp.position', 3, HOST),
  value('lamp.color', 4, HOST), value('tints[1]', 3, HOST), value('tints[count - 1]', 3, HOST),
  value('layout.$.settings', 4, CONVERGENT),
];
const ATTRIBUTES = [
  value('v.offset', 3, CONVERGENT), value('v.paint', 3, CONVERGENT), value('tints[v.$instanceIndex]', 3, CONVERGENT),
  value('v.position', 3, VERTEX), value('v.normal', 3, VERTEX), value('v.uv', 2, VERTEX), value('v.color', 4, VERTEX),
  value('v.weight', 1, VERTEX), value('steps[v.material]', 2, VERTEX), value('d.f32(v.material)', 1, VERTEX),
  value('(v.material * 0.4)', 1, VERTEX), value('(v.$fragCoord.xy / 64)', 2, FRAGMENT),
];

const typeOf = (width) => (width === 1 ? 'number' : `d.v${width}f`);
const indent = (lines) => lines.map((line) => `  ${line}`);

class Generator {
  helpers = [];
  names = 0;

  constructor(seed) {
    this.isPipeline = seed < 0;
    this.state = Math.imul(seed + 1, 0x9e3779b1);
  }

  random() {
    this.state = (this.state + 0x6d2b79f5) | 0;
    const mixed = Math.imul(this.state ^ (this.state >>> 15), 0x2c1b3c6d);
    return (Math.imul(mixed ^ (mixed >>> 13), 0x297a2d39) >>> 0) / 2 ** 32;
  }

  below = (count) => Math.floor(this.random() * count);
  pick = (list) => list[this.below(list.length)];
  number = () => (0.111 + 0.8 * this.random()).toFixed(3);
  name = (prefix) => `${prefix}${this.names++}`;
  splat = (text, width) => (width === 1 ? text : `d.vec${width}f(${text})`);

  // `scope` has the values in sight, and says whether it is the renderFn's own and whether it is inside a loop.
  leaf(scope, width, level) {
    const allowed = scope.values.filter((known) => known.level <= level);
    const wanted = allowed.filter((known) => known.level >= Math.min(level, VERTEX));
    const pool = wanted.length && this.random() < 0.8 ? wanted : allowed;
    if (this.random() < 0.06) return this.splat(`d.f32(${this.number()})`, width);
    const known = this.random() < 0.5 ? this.pick(pool.slice(-4)) : this.pick(pool);
    if (known.width === 1) return this.splat(known.text, width);
    if (known.width === width && this.random() < 0.7) return width === 1 ? known.text : `d.vec${width}f(${known.text})`;
    return `${known.text}.${Array.from({ length: width }, () => 'xyzw'[this.below(known.width)]).join('')}`;
  }

  affine(scope, width, level, depth) {
    const same = (size = width) => this.expression(scope, size, level, depth - 1);
    const factor = (size = width) => this.expression(scope, size, this.below(Math.min(level, CONVERGENT) + 1), depth - 1);
    const size = 2 + this.below(3);
    return this.pick([
      () => `(${same()} + ${same()} * 0.5)`,
      () => `(${same()} - ${factor()})`,
      () => `(${same()} * ${factor(1)})`,
      () => `(${same()} / (std.abs(${factor()}) + 1))`,
      () => `std.mix(${same()}, ${same()}, std.saturate(${factor(1)}))`,
      () => `std.mix(${factor()}, ${factor()}, ${same()})`,
      () => (width === 1 ? `(std.dot(${same(size)}, ${factor(size)}) * 0.6)` : `(turn${width} * ${same()})`),
      () => (width === 1 ? `(-${same()})` : `(${same()} * turn${width})`),
      () => (width === 3 ? `std.cross(${same()}, ${factor()})` : `std.fma(${same()}, ${factor()}, ${same()})`),
      () => (width === 1 ? `${same(size)}.y` : `d.vec${width}f(${same(width - 1)}, ${factor(1)})`),
      () => `(${this.condition(scope, this.below(level + 1))} ? ${same()} : ${same()})`,
    ])();
  }

  curved(scope, width, level, depth) {
    const same = (size = width) => this.expression(scope, size, level, depth - 1);
    return this.pick([
      () => `(${same()} * std.clamp(${same()}, ${this.splat(-1, width)}, ${this.splat(1, width)}))`,
      () => `(${this.leaf(scope, width, level)} * ${this.leaf(scope, width, level)})`,
      () => `std.abs(${same()})`,
      () => `std.max(${same()}, ${same()})`,
      () => `std.sqrt(std.abs(${same()}) + 0.3)`,
      () => `(${same()} / (std.abs(${same(1)}) + 0.7))`,
      () => (width === 1 ? `(std.length(${same(3)}) * 0.6)` : `std.normalize(std.abs(${same()}) + 0.3)`),
      () => `std.select(${same()}, ${same()}, ${this.condition(scope, level)})`,
    ])();
  }

  pinned(scope, width, level, depth) {
    const outside = { ...scope, values: scope.values.filter((known) => !known.changes) };
    const pins = [() => `cpu(${this.expression(outside, width, HOST, depth - 1)})`];
    if (level >= VERTEX) for (const pin of ['vertex', 'flat']) pins.push(() => `${pin}(${this.expression(outside, width, VERTEX, depth - 1)})`);
    if (level === FRAGMENT) pins.push(() => `fragment(${this.expression(scope, width, level, depth - 1)} * ${this.number()})`);
    return this.pick(pins)();
  }

  // A new helper, whose parameters may be of any level.
  call(scope, width, level, depth) {
    const parameters = Array.from({ length: 1 + this.below(3) }, () => value(this.name('p'), this.pick(WIDTHS), HOST));
    const inside = { values: [...GLOBALS.filter((known) => known.level === HOST), ...parameters] };
    const body = this.block(inside, HOST, this.below(3), 1);
    if (this.random() < 0.3) body.push(`if (${this.condition(inside, HOST)}) return ${this.expression(inside, width, HOST, 1)};`);
    body.push(`return ${this.expression(inside, width, HOST, 2)};`);
    const name = this.name('helper');
    const signature = parameters.map((parameter) => `${parameter.text}: ${typeOf(parameter.width)}`).join(', ');
    this.helpers.push(`function ${name}(${signature}) {`, ...indent(["'use gpu';", ...body]), '}');
    return `${name}(${parameters.map((parameter, i) => this.expression(scope, parameter.width, i ? this.below(level + 1) : level, depth - 1)).join(', ')})`;
  }

  expression(scope, width, level, depth) {
    const roll = this.random();
    if (depth <= 0 || roll < 0.12) return this.leaf(scope, width, level);
    if (roll < 0.2 && scope.isRoot && !this.isPipeline) return this.pinned(scope, width, level, depth);
    if (roll < 0.25 && scope.isRoot) return this.call(scope, width, level, depth);
    return roll < 0.75 ? this.affine(scope, width, level, depth) : this.curved(scope, width, level, depth);
  }

  condition(scope, level) {
    const compare = () => `${this.leaf(scope, 1, level)} ${this.pick(['<', '>'])} ${this.number()}37`;
    const choices = [compare, compare, () => this.pick(['on', 'off', 'count > 1']), () => `(${compare()} ${this.pick(['&&', '||'])} ${compare()})`];
    if (scope.isRoot && level >= VERTEX) choices.push(() => 'v.material === 1');
    if (scope.isRoot && level === FRAGMENT) choices.push(() => 'v.$frontFacing');
    return this.pick(choices)();
  }

  declaration(scope, least, isVariable = this.random() < 0.45) {
    const level = scope.isRoot ? Math.max(least, this.pick([HOST, CONVERGENT, VERTEX, VERTEX, VERTEX, FRAGMENT])) : HOST;
    const known = { ...value(this.name('x'), this.pick(WIDTHS), level), isVariable, changes: scope.isInLoop };
    const text = `${known.isVariable ? 'let' : 'const'} ${known.text} = ${this.expression(scope, known.width, level, 2)};`;
    scope.values.push(known);
    return [text];
  }

  // Only to a variable that is at least as late as the conditions around it.
  assignment(scope, least) {
    const target = this.pick(scope.values.filter((known) => known.isVariable && known.level >= least));
    if (!target) return this.declaration(scope, least);
    return [`${target.text} = ${target.text} * 0.5 + ${this.expression(scope, target.width, target.level, 2)} * 0.5;`];
  }

  // No later than the latest variable, so that there is one to assign.
  controlLevel(scope, least) {
    const latest = Math.max(least, ...scope.values.filter((known) => known.isVariable).map((known) => known.level));
    return Math.max(least, this.below(latest + 1));
  }

  branch(scope, least, depth) {
    const level = this.controlLevel(scope, least);
    const arm = () => indent(this.block({ ...scope, values: [...scope.values] }, level, 1 + this.below(2), depth - 1));
    return [`if (${this.condition(scope, level)}) {`, ...arm(), ...(this.random() < 0.5 ? ['} else {', ...arm()] : []), '}'];
  }

  loop(scope, least, depth) {
    const level = this.controlLevel(scope, least);
    const i = this.name('i');
    const counters = [value(`(${i} * 0.3)`, 1, level), value(`tints[${i}]`, 3, level)];
    const values = [...scope.values, ...counters].map((known) => ({ ...known, changes: known.changes || known.isVariable || counters.includes(known) }));
    const inside = { ...scope, values, isInLoop: true };
    const body = this.block(inside, level, 1 + this.below(2), depth - 1);
    if (this.random() < 0.4) body.push(`if (${this.condition(inside, level)}) ${this.pick(['break', 'continue'])};`, ...this.assignment(inside, level));
    return [`for (let ${i} = 0; ${this.pick([`${i} < 3`, `${i} < count`, `${i} !== count`])}; ${i}++) {`, ...indent(body), '}'];
  }

  block(scope, least, length, depth) {
    return Array.from({ length }, () => {
      const roll = this.random();
      if (depth > 0 && roll < 0.2) return this.branch(scope, least, depth);
      if (depth > 0 && roll < 0.32) return this.loop(scope, least, depth);
      return roll < (depth < 2 ? 0.8 : 0.45) ? this.assignment(scope, least) : this.declaration(scope, least);
    }).flat();
  }

  // More values that are worth raising than there are slots.
  crowd(scope) {
    const lines = [`let turned = ${this.leaf(scope, 4, VERTEX)}, crowd = d.vec4f();`];
    for (let i = 0; i < 20; i++) lines.push('turned = turn4 * turned;', 'crowd = crowd + std.abs(turned) * 0.05;');
    scope.values.push(value('crowd', 4, VERTEX));
    return lines;
  }

  // A derivative under a condition that is the same for the whole draw, and dear enough to be worth a varying.
  slope(scope) {
    scope.values.push(value('slope', 2, FRAGMENT));
    return ['let slope = d.vec2f();', `if (std.length(turn4 * layout.$.settings) > ${this.number()}) slope = std.dpdxFine(turn2 * v.uv) * 9;`];
  }

  // The vertex function hands on its attributes, each with some qualifier, and the body is the fragment function's.
  pipeline(name, body) {
    const smooth = (type) => `d.interpolate('${this.pick(['perspective', 'perspective', 'perspective', 'linear', 'flat'])}', d.${type})`;
    const types = { position: 'vec3f', normal: 'vec3f', uv: 'vec2f', color: 'vec4f', weight: 'f32', offset: 'vec3f', paint: 'vec3f', material: 'u32' };
    const each = (text) => Object.entries(types).map(([key, type]) => `${key}: ${text(key, type)}`).join(', ');
    const varyings = each((key, type) => (type === 'u32' ? "d.interpolate('flat', d.u32)" : smooth(type)));
    const step = (key) => (/offset|paint/.test(key) ? 'instance' : 'vertex');
    return [
      `const varyings = { ${varyings}, instanceIndex: d.interpolate('flat', d.u32) };`,
      `const project = tgpu.vertexFn({ in: { ${each((key, type) => `d.${type}`)}, instanceIndex: d.builtin.instanceIndex },`,
      '  out: { clip: d.builtin.position, ...varyings } })((v) => ({',
      `  clip: viewProj * d.vec4f(v.position * 0.8 + v.offset * 0.6, 1), ${each((key) => `v.${key}`)}, instanceIndex: v.instanceIndex }));`,
      'const shade = tgpu.fragmentFn({ in: { ...varyings, fragCoord: d.builtin.position, frontFacing: d.builtin.frontFacing }, out: d.vec4f })((v) => {',
      ...indent(body.map((line) => line.replaceAll('v.$', 'v.'))),
      '});',
      `const attribs = { ${each((key, type) => `tgpu.vertexLayout(d.disarrayOf(d.${type}), '${step(key)}').attrib`)} };`,
      `export const ${name} = (await tgpu.init()).createRenderPipeline({ attribs, vertex: project, fragment: shade });`,
    ];
  }

  renderFunction(name, body) {
    const attributes = '{ position: d.vec3f, normal: d.vec3f, uv: d.vec2f, color: d.vec4f, weight: d.f32, material: d.u32 }';
    const head = `export const ${name} = renderFn(${attributes}, { instance: { offset: d.vec3f, paint: d.vec3f } })((v) => {`;
    return [head, ...indent(["'use gpu';", ...body]), '});'];
  }

  program(name) {
    const scope = { values: [...GLOBALS, ...ATTRIBUTES], isRoot: true };
    const body = [HOST, CONVERGENT].flatMap((level) => this.declaration(scope, level, true));
    body.push(...this.block(scope, HOST, 2 + this.below(5), 2));
    if (this.random() < 0.05) body.push(...this.crowd(scope));
    if (this.random() < 0.1) body.push(...this.slope(scope));
    const shift = this.random() < 0.5 ? ` + std.clamp(${this.expression(scope, 3, VERTEX, 1)}, d.vec3f(-1), d.vec3f(1)) * 0.1` : '';
    if (!this.isPipeline) body.push(`const clip = viewProj * d.vec4f(v.position * 0.8 + v.offset * 0.6${shift}, 1);`);
    const locals = scope.values.slice(GLOBALS.length + ATTRIBUTES.length).map((known) => this.leaf({ values: [known] }, 4, FRAGMENT));
    const returning = (color) => (this.isPipeline ? `return ${color};` : `return { $position: clip, color: ${color} };`);
    const end = (terms) => returning([this.expression(scope, 4, FRAGMENT, 2), ...terms].join(' + '));
    if (this.random() < 0.1) body.push(`if (${this.condition(scope, FRAGMENT)}) ${end([])}`);
    if (this.random() < 0.1) body.push(`if (v.uv.x < 0.3 && ${this.condition(scope, FRAGMENT)}) std.discard();`);
    body.push(end(locals.map((local) => (this.random() < 0.5 ? `std.abs(${local})` : local))));
    const root = this.isPipeline ? this.pipeline(name, body) : this.renderFunction(name, body);
    return [PRELUDE, ...this.helpers, ...root, ''].join('\n');
  }
}

export const nameOf = (seed) => (seed < 0 ? `pipeline${-seed}` : `random${seed}`);
export const generate = (seed) => new Generator(seed).program(nameOf(seed));

if (import.meta.url === pathToFileURL(process.argv[1]).href) process.stdout.write(generate(Number(process.argv[2])));
