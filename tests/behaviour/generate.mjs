// Random WGSL compute shaders that are valid, end, and have one defined result. They are heavy in what an optimiser
// can get wrong: jumps, copies between variables, parts of composites, pointers, and calls with effects inside
// expressions. There is one statement to a line, and a line that makes a loop end is marked, for shrink.mjs.
import { tercet } from '../rig.mjs';
import { Random } from './random.mjs';

export const ENDS_LOOP = '// ends the loop';

const LIST = 'array<i32, 4>';
const PARTS = {
  vec3i: { type: 'i32', count: 3 },
  vec3u: { type: 'u32', count: 3 },
  vec3f: { type: 'f32', count: 3 },
  mat3x3f: { type: 'vec3f', count: 3 },
  Shape: { members: { size: 'f32', centre: 'vec3f', basis: 'mat3x3f', cell: 'vec3u' } },
  [LIST]: { type: 'i32', count: 4 },
  Pair: { members: { first: 'i32', second: 'u32' } },
  Record: { members: { key: 'i32', point: 'vec3i', list: LIST, pair: 'Pair' } },
  'array<Record, 2>': { type: 'Record', count: 2 },
  'array<i32, 16>': { type: 'i32', count: 16 },
};
const TYPES = ['i32', 'i32', 'i32', 'i32', 'u32', 'bool', 'bool', 'vec3i', 'vec3i', LIST, 'Pair', 'Record'];

const FLOAT_TYPES = ['i32', 'u32', 'bool', 'f32', 'f32', 'f32', 'vec3f', 'vec3f', 'vec3u', 'mat3x3f', 'Shape'];
const FLOATS = ['0', '1', '1', '2', '-1', '0.5', '0.1', '3.0', '-0.25', '1e-7', '255', '1.0000001', '0.33333334'];

const PRELUDE = `struct Pair { first: i32, second: u32 }
struct Shape { size: f32, centre: vec3f, basis: mat3x3f, cell: vec3u }
@group(0) @binding(4) var<storage, read_write> shape: Shape;
struct Record { key: i32, point: vec3i, list: ${LIST}, pair: Pair }
@group(0) @binding(0) var<storage, read_write> io: array<i32, 16>;
@group(0) @binding(1) var<storage, read_write> records: array<Record, 2>;
@group(0) @binding(2) var<uniform> given: vec3i;
@group(0) @binding(3) var<storage, read_write> trace: u32;
var<private> counter: i32 = 3;
var<private> spare: Record;
var<workgroup> common_point: vec3i;
const table = array(7i, -2i, 0i, 40i);
override nothing = 0;
override most = 2147483647;
fn note(value: i32) {
  trace = trace * 31u + u32(value);
}`;

const GLOBALS = [
  { name: 'io', type: 'array<i32, 16>', isWritable: true },
  { name: 'records', type: 'array<Record, 2>', isWritable: true },
  { name: 'shape', type: 'Shape', isWritable: true },
  { name: 'counter', type: 'i32', isWritable: true },
  { name: 'spare', type: 'Record', isWritable: true },
  { name: 'common_point', type: 'vec3i', isWritable: true },
];
const UNIFORM = { name: 'given', type: 'vec3i' };

const partTypes = (type) => (PARTS[type]?.members ? Object.values(PARTS[type].members) : PARTS[type] ? [PARTS[type].type] : []);
const contains = (type, part) => type === part || partTypes(type).some((inner) => contains(inner, part));
const indent = (lines) => lines.map((line) => `  ${line}`);

class Generator {
  functions = [];
  names = 0;

  constructor(seed, { hasBarriers = false, hasFloats = false }) {
    this.random = new Random(seed);
    this.hasBarriers = hasBarriers;
    // Each program has its own taste, so that some have few variables and others many.
    this.declarations = this.random.pick([1, 3, 6]);
    this.locality = hasBarriers ? 0.92 : this.random.pick([0.6, 0.85, 0.95]);
    const fewTypes = [['i32', 'i32', 'bool'], ['i32', 'vec3i']];
    this.types = hasFloats ? FLOAT_TYPES : this.random.pick(hasBarriers ? fewTypes : [TYPES, TYPES, ...fewTypes]);
  }

  fresh(stem) {
    return `${stem}${this.names++}`;
  }

  // ---- Expressions. Only `literal` gives a const-expression, so none can overflow while it is compiled.

  /** A way from a value of one type to a part of another. */
  path(from, to, depth) {
    if (from === to) return '';
    const { members, type, count } = PARTS[from];
    if (members) {
      const name = this.random.pick(Object.keys(members).filter((member) => contains(members[member], to)));
      return `.${name}${this.path(members[name], to, depth)}`;
    }
    const index = this.random.below(count);
    const step = from.startsWith('vec') ? `.${'xyz'[index]}` : `[${index}]`;
    const isDynamic = depth > 0 && this.random.chance(0.25);
    return (isDynamic ? `[${this.value('u32', depth - 1)} % ${count}u]` : step) + this.path(type, to, depth);
  }

  variable(type, test = () => true) {
    const visible = this.random.chance(this.locality) ? [...this.scope, UNIFORM] : GLOBALS;
    return this.random.pick(visible.filter((variable) => contains(variable.type, type) && test(variable)));
  }

  place(type, depth, test) {
    const variable = this.variable(type, test);
    return variable && variable.name + this.path(variable.type, type, depth);
  }

  literal(type) {
    const { random } = this;
    if (type === 'bool') return `${random.chance(0.5)}`;
    if (type === 'i32') return `${random.pick([0, 0, 1, 1, 2, 3, 5, 31, 32, -1, -7, 2147483647, 65537])}i`;
    if (type === 'f32') return `${random.pick(FLOATS)}f`;
    if (type.startsWith('vec') && random.chance(0.3)) return `${type}(${this.literal(PARTS[type].type)})`;
    if (type === 'u32') return `${random.pick([0, 1, 2, 7, 33, 4294967295, 2147483648])}u`;
    return random.chance(0.3) ? `${type}()` : this.construct(type, (part) => this.literal(part));
  }

  construct(type, make) {
    const parts = PARTS[type].count ? Array(PARTS[type].count).fill(PARTS[type].type) : partTypes(type);
    return `${type}(${parts.map(make).join(', ')})`;
  }

  operand(type, depth) {
    return this.random.chance(0.25) ? this.literal(type) : this.value(type, depth);
  }

  /** Pointer arguments start from different variables, as WGSL requires. */
  call(callee, depth) {
    if (!callee || this.budget < callee.cost * this.repeats) return null;
    const taken = new Set();
    const values = callee.parameters.map(({ type, isPointer }) => {
      if (!isPointer) return this.operand(type, depth - 1);
      const variable = this.variable(type, ({ root }) => root && !taken.has(root));
      const path = variable && this.path(variable.type, type, 1);
      taken.add(variable?.root);
      return variable && !this.endsInComponent(variable.type, path) ? `&${variable.name}${path}` : null;
    });
    if (values.includes(null)) return null;
    this.budget -= callee.cost * this.repeats;
    return `${callee.name}(${values.join(', ')})`;
  }

  /** WGSL has no pointer to a vector's component. */
  endsInComponent(type, path) {
    const withoutIndices = (text) => (/\[[^[\]]*\]/.test(text) ? withoutIndices(text.replaceAll(/\[[^[\]]*\]/g, '#')) : text);
    return /(^vec3.|\.point|\.centre|\.cell|(^mat3x3f|\.basis)#)[.#]/.test(type + withoutIndices(path));
  }

  arithmetic(type, depth) {
    const { random } = this;
    const [value, operand] = [() => this.value(type, depth), () => this.operand(type, depth)];
    const unsigned = PARTS[type] ? 'vec3u' : 'u32';
    return random.choose([
      [5, () => `(${value()} ${random.pick(['+', '+', '-', '*', '&', '|', '^'])} ${operand()})`],
      [2, () => `(${operand()} ${random.pick(['+', '-', '*'])} ${value()})`],
      [1, () => `(${value()} ${random.pick(['/', '%'])} ${value()})`],
      [1, () => `(${value()} ${random.pick(['<<', '>>'])} ${unsigned}(${value()}))`],
      [1, () => `(${type.includes('u') ? '~' : random.pick(['-', '~'])}${value()})`],
      [1, () => `${random.pick(['min', 'max'])}(${value()}, ${operand()})`],
      [1, () => `select(${operand()}, ${operand()}, ${this.value('bool', depth)})`],
    ]);
  }

  /** Products are clamped and divisors kept from zero, so that all stays finite. */
  floatArithmetic(type, depth) {
    const { random } = this;
    const [value, operand] = [(of = type) => this.value(of, depth), (of = type) => this.operand(of, depth)];
    const tame = (text) => `clamp(${text}, ${type}(-99), ${type}(99))`;
    const scalar = () => (random.chance(0.5) ? random.pick(FLOATS) : operand('f32'));
    return random.choose([
      [4, () => `(${value()} ${random.pick('+-')} ${operand()})`],
      [2, () => `(${scalar()} ${random.pick('+-')} ${value()})`],
      [3, () => tame(`${value()} * ${random.chance(0.5) ? scalar() : operand()}`)],
      [2, () => `(${operand()} ${random.pick('/%')} (abs(${value()}) + 1))`],
      [1, () => `(${value()} / ${random.pick(['2', '3', '0.5', '10f', '-1'])})`],
      [1, () => `(-${value()})`],
      [2, () => `${random.pick(['floor', 'fract', 'sin', 'saturate', 'sign', 'round'])}(${value()})`],
      [2, () => `${random.pick(['min', 'max', 'step'])}(${operand()}, ${value()})`],
      [1, () => `clamp(${value()}, ${type}(0), ${type}(1))`],
      [1, () => `mix(${operand()}, ${operand()}, fract(${value(random.pick([type, 'f32']))}))`],
      [1, () => `select(${operand()}, ${operand()}, ${value('bool')})`],
      [1.5, () => `${type}(${value(PARTS[type] ? 'vec3u' : random.pick(['i32', 'u32']))} & ${PARTS[type] ? 'vec3u(7)' : 7})`],
    ]);
  }

  /** Ways to make any vector. */
  vectorOptions(type, depth) {
    const part = PARTS[type].type;
    const [value, operand] = [(of) => this.value(of, depth), (of) => this.operand(of, depth)];
    return [
      [2, () => `${value(type)}.${[0, 1, 2].map(() => this.random.pick('xyz')).join('')}`],
      [2, () => `${type}(${value(part)})`],
      [2, () => `${type}(${value(type)}.${this.random.pick(['xy', 'zx'])}, ${operand(part)})`],
      [3, () => this.construct(type, (_, i) => (i ? operand : value)(part))],
      [1, () => `select(${operand(type)}, ${operand(type)}, ${value(type)} < ${operand(type)})`],
      [2, () => this.componentwise(type)],
    ];
  }

  /** The same thing written out for each component, which a minifier would like to write once. */
  componentwise(type) {
    const [a, b] = [this.place(type, 0), this.place(type, 0)];
    const [operator, order] = [this.random.pick('+-'), this.random.pick(['xyz', 'xyz', 'zyx', 'xxy'])];
    const other = this.random.pick([(c) => ` ${operator} ${b}.${c}`, () => ` ${operator} ${this.literal(PARTS[type].type)}`, () => '']);
    return a && b && `${type}(${[...order].map((c) => `${a}.${c}${other(c)}`).join(', ')})`;
  }

  computed(type, depth) {
    const { random } = this;
    const [value, operand] = [(of) => this.value(of, depth), (of) => this.operand(of, depth)];
    const arithmetic = [8, () => this.arithmetic(type, depth)];
    const floatArithmetic = [16, () => this.floatArithmetic(type, depth)];
    const ifFloats = this.types === FLOAT_TYPES ? 3 : 0;
    const comparison = () => random.pick(['<', '<=', '>', '>=', '==', '!=']);
    const options = {
      i32: [
        arithmetic,
        [1, () => `i32(${value(random.pick(['u32', 'bool']))})`],
        [ifFloats * 2, () => `i32(${value('f32')} * 64)`],
        [0.5, () => `dot(${value('vec3i')}, ${operand('vec3i')})`],
        [0.5, () => `table[${value('u32')} % 4u]`],
        [0.5, () => `i32(f32(${value('i32')} & 255) * 0.5 - f32(select(1, 3, ${value('bool')})))`],
        [1.5, () => ((whole) => `${value(whole)}${this.path(whole, type, depth)}`)(random.pick(['vec3i', LIST, 'Record']))],
      ],
      u32: [arithmetic, [8, () => `${random.pick(['u32', 'bitcast<u32>'])}(${value('i32')})`]],
      bool: [
        [4, () => `(${value('i32')} ${comparison()} ${operand('i32')})`],
        [3, () => `((${value('i32')} & ${random.pick([1, 2, 3])}) == 0)`],
        [3, () => `(${value('bool')} ${random.pick(['&&', '||', '&&', '||', '&', '|', '!=', '=='])} ${operand('bool')})`],
        [1, () => `(!${value('bool')})`],
        [ifFloats, () => `(${value('f32')} ${comparison()} ${operand('f32')})`],
        [0.5, () => `any(${value('vec3i')} ${comparison()} ${operand('vec3i')})`],
      ],
      vec3i: [arithmetic],
      vec3u: [arithmetic, [2, () => `vec3u(${value('vec3f')})`]],
      f32: [
        floatArithmetic,
        [2, () => `sin(dot(${value('vec3f')}, ${operand('vec3f')}))`],
        [1, () => `length(${value('vec3f')} - ${operand('vec3f')})`],
        [1, () => `f32(${value('bool')})`],
        [2, () => `${value('vec3f')}.${random.pick('xyz')}`],
      ],
      vec3f: [
        floatArithmetic,
        [2, () => `sin(${operand('mat3x3f')} * ${value(type)})`],
        [1, () => `cos(${value(type)} * ${operand('mat3x3f')})`],
      ],
      mat3x3f: [
        [2, () => this.construct(type, (part, i) => (i ? operand : value)(part))],
        [1, () => `(${value(type)} ${random.pick('+-')} ${operand(type)})`],
        [1, () => `(${operand(type)} * fract(${value('f32')}))`],
      ],
    };
    if (!options[type]) return this.construct(type, (part, i) => (i ? operand : value)(part));
    return random.choose([...options[type], ...(type.startsWith('vec') ? this.vectorOptions(type, depth) : [])]);
  }

  value(type, depth) {
    this.budget -= this.repeats;
    return this.random.choose([
      [3, () => this.place(type, depth)],
      [depth > 0 ? 4 : 0.1, () => this.computed(type, depth - 1)],
      [depth > 0 ? 1.5 : 0, () => this.call(this.random.pick(this.functions.filter(({ result }) => result === type)), depth)],
    ]);
  }

  // ---- Statements, each as its lines

  declare(keyword) {
    const [type, name] = [this.random.pick(this.types), this.fresh(keyword === 'var' ? 'v' : 'k')];
    const value = type === 'i32' && this.random.chance(0.1) ? this.random.pick(['nothing', 'most']) : this.operand(type, 2);
    const rest = keyword === 'var' && this.random.chance(0.15) ? `: ${type}` : ` = ${value}`;
    this.scope.push({ name, type, isWritable: keyword === 'var', root: keyword === 'var' && name });
    return [`${keyword} ${name}${rest};`];
  }

  declarePointer() {
    const [type, name] = [this.random.pick(this.types), this.fresh('p')];
    const variable = this.variable(type, ({ isWritable }) => isWritable);
    const path = variable && this.path(variable.type, type, 2);
    if (!variable || this.endsInComponent(variable.type, path)) return null;
    this.scope.push({ name: `(*${name})`, type, isWritable: true, root: variable.root });
    return [`let ${name} = &${variable.name}${path};`];
  }

  assign() {
    const { random } = this;
    const type = random.pick(this.types);
    const place = this.place(type, 2, ({ isWritable }) => isWritable);
    if (!place) return null;
    if (type === 'i32' && random.chance(0.15)) return [`${place}${random.pick(['++', '--'])};`];
    const operators = /^(i32|u32|vec3[iu])$/.test(type) ? '+-*^' : /^(f32|vec3f|mat)/.test(type) ? '+-' : '';
    const operator = operators && random.chance(0.55) ? random.pick(operators) : '';
    return [`${place} ${operator}= ${this.operand(type, random.below(3))};`];
  }

  swap() {
    const [type, name] = [this.random.pick(this.types), this.fresh('k')];
    const [a, b] = [0, 1].map(() => this.place(type, 0, ({ isWritable }) => isWritable));
    return a && b && [`let ${name} = ${a};`, `${a} = ${b};`, `${b} = ${name};`];
  }

  callStatement(callee) {
    const call = this.call(callee, 2);
    return call && [`${callee.result ? '_ = ' : ''}${call};`];
  }

  jump({ canBreak, canContinue, canReturn }) {
    return this.random.choose([
      [canBreak ? 3 : 0, () => ['break;']],
      [canContinue ? 3 : 0, () => ['continue;']],
      [canReturn ? (this.isEntry ? 0.1 : 2) : 0, () => [this.result ? `return ${this.operand(this.result, 1)};` : 'return;']],
      [2, () => []],
    ]);
  }

  statements(where, count) {
    return Array.from({ length: count }, () => (this.budget > 0 ? this.statement(where) : [])).flat();
  }

  /** Runs `make` in a scope of its own. */
  nested(make) {
    const outer = this.scope.length;
    const lines = make();
    this.scope.length = outer;
    return indent(lines);
  }

  block(where, jumps = 0) {
    const inner = { ...where, depth: where.depth - 1 };
    return this.nested(() => [...this.statements(inner, this.random.below(4)), ...(this.random.chance(jumps) ? this.jump(where) : [])]);
  }

  branch(where) {
    const lines = [`if ${this.operand('bool', 2)} {`, ...this.block(where, 0.5)];
    while (this.random.chance(0.15)) lines.push(`} else if ${this.value('bool', 2)} {`, ...this.block(where, 0.4));
    if (this.random.chance(0.35)) lines.push('} else {', ...this.block(where, 0.2));
    return [...lines, '}'];
  }

  choice(where) {
    const selector = `${this.operand('i32', 2)} & 3`;
    const clauses = this.random.pick([['default'], ['case 0', 'default'], ['case 1, 3', 'default', 'case 2'], ['case 2', 'case 0, default']]);
    const clause = (head) => [`${head} {`, ...this.block({ ...where, canBreak: true }, 0.3), '}'];
    return [`switch ${selector} {`, ...indent(clauses.flatMap(clause)), '}'];
  }

  /** The continuing block sees what the body declares before it can first continue. */
  loopWithContinuing(where, counter, limit) {
    const body = this.nested(() => {
      const head = this.statements({ ...where, depth: 0, canContinue: false }, this.random.below(3));
      const rest = this.block(where).map((line) => line.slice(2));
      const continuing = this.block({ depth: Math.min(where.depth, 2) });
      const test = `break if ${counter} >= ${limit} || ${this.operand('bool', 1)}; ${ENDS_LOOP}`;
      return [...head, ...rest, 'continuing {', `  ${counter}++; ${ENDS_LOOP}`, ...continuing, `  ${test}`, '}'];
    });
    return [`var ${counter} = 0;`, 'loop {', ...body, '}'];
  }

  loop(outer) {
    const [counter, limit] = [this.fresh('n'), 2 + this.random.below(3)];
    const where = { ...outer, canBreak: true, canContinue: true };
    const step = `  ${counter}++; ${ENDS_LOOP}`;
    this.scope.push({ name: counter, type: 'i32' });
    this.repeats *= limit;
    const lines = this.random.choose([
      [3, () => [`for (var ${counter} = 0; ${counter} < ${limit}; ${counter}++) {`, ...this.block(where, 0.1), '}']],
      [1, () => [`var ${counter} = 0;`, `while ${counter} < ${limit} && ${this.value('bool', 1)} {`, step, ...this.block(where), '}']],
      [1, () => [`var ${counter} = 0;`, 'loop {', step, `  if ${counter} > ${limit} { break; } ${ENDS_LOOP}`, ...this.block(where, 0.1), '}']],
      [2, () => this.loopWithContinuing(where, counter, limit)],
    ]);
    this.repeats /= limit;
    if (lines[0].startsWith('for')) this.scope.pop();
    return lines;
  }

  statement(where) {
    const nests = where.depth > 0 ? 1 : 0;
    return this.random.choose([
      [this.declarations / 2, () => this.declare('var')],
      [this.declarations / 3, () => this.declare('let')],
      [0.7, () => this.declarePointer()],
      [8, () => this.assign()],
      [1, () => this.swap()],
      [2, () => [`note(${this.value('i32', 1)});`]],
      [1.5, () => this.callStatement(this.random.pick(this.functions))],
      [this.hasBarriers ? 3 : 0, () => [this.barrier(this.value('i32', 0))]],
      [5 * nests, () => this.branch(where)],
      [this.hasBarriers ? 2 : 0, () => [`if io[${this.random.below(16)}] > 5 {`, ...indent(this.jump(where)), '}']],
      [(this.hasBarriers ? 4 : 1.2) * nests, () => this.choice(where)],
      [2.5 * nests, () => this.loop(where)],
    ]);
  }

  /** Leaves a trace of some variables' last values. */
  notes() {
    const noted = this.scope.filter(() => this.random.chance(this.isEntry ? 0.8 : 0.3));
    const number = ({ name, type }) => {
      const scalar = ['i32', 'f32', 'u32', 'bool'].find((part) => contains(type, part));
      return `i32(${name}${this.path(type, scalar, 0)}${scalar === 'f32' ? ' * 4096' : ''})`;
    };
    return noted.map(number).map((value) => (this.hasBarriers ? this.barrier(value) : `note(${value});`));
  }

  barrier(value) {
    return `if ${value} == 1 { workgroupBarrier(); }`;
  }

  body(budget, count) {
    Object.assign(this, { budget, repeats: 1 });
    const start = [0, 1, 2].flatMap(() => (this.isEntry || this.random.chance(0.4) ? this.declare('var') : []));
    const lines = [...start, ...this.statements({ depth: 3, canReturn: true }, count), ...this.notes()];
    return indent(this.result ? [...lines, `return ${this.operand(this.result, 2)};`] : lines);
  }

  helper() {
    const { random } = this;
    const parameter = () => ({ name: this.fresh('a'), type: random.pick(this.types), isPointer: random.chance(0.35) });
    const [name, parameters] = [this.fresh('g'), Array.from({ length: random.below(4) }, parameter)];
    this.result = random.chance(0.7) ? random.pick(this.types) : null;
    this.scope = parameters.map(({ name: root, type, isPointer }) =>
      isPointer ? { name: `(*${root})`, type, isWritable: true, root } : { name: root, type },
    );
    const list = parameters.map((p) => `${p.name}: ${p.isPointer ? `ptr<function, ${p.type}>` : p.type}`).join(', ');
    const lines = [`fn ${name}(${list})${this.result ? ` -> ${this.result}` : ''} {`, ...this.body(150, random.below(5)), '}'];
    this.functions.push({ name, parameters, result: this.result, cost: 151 - this.budget });
    return lines;
  }

  program() {
    const helpers = Array.from({ length: this.random.below(5) }, () => this.helper()).flat();
    Object.assign(this, { scope: [], result: null, isEntry: true });
    const main = ['@compute @workgroup_size(1) fn main() {', ...this.body(2500, 3 + this.random.below(8)), '}'];
    return `${[PRELUDE, ...helpers, ...main].join('\n')}\n`;
  }
}

export const generate = (seed) => new Generator(seed, {}).program();

/** A device may round these differently each time that it compiles them. */
const generateWithFloats = (seed) => new Generator(seed, { hasFloats: true }).program();

/** A program with as many of its barriers as WGSL's uniformity rules allow, so that any loss of uniformity shows. */
function generateWithBarriers(seed) {
  const lines = new Generator(seed, { hasBarriers: true }).program().split('\n');
  for (;;) {
    const { status, stderr } = tercet(['minify', '-'], { input: lines.join('\n') });
    if (status === 0) return lines.join('\n');
    const refused = [...stderr.matchAll(/:(\d+):\d+: error: `workgroupBarrier`/g)];
    if (!refused.length) throw new Error(stderr);
    for (const [, line] of refused) lines[line - 1] = '';
  }
}

export const generateAnyKind = (seed) => [generate, generateWithFloats, generate, generateWithBarriers][seed % 4](seed);
