// Writes a random program from a seed: some helpers, and a function `f(k)` that tells `see` what it finds.
//
// Every program ends, keeps its indices in range and its numbers small, so JavaScript alone says what it computes.
import { code, joined, lines, or } from './tree.mjs';
import { TYPES } from './world.mjs';

const VECTOR = 'd.vec2i';

/** A program draws its objects from one of these. The fewer the types, the more often two objects meet. */
const PALETTES = [
  [VECTOR, VECTOR, VECTOR, VECTOR, 'Body', 'Body', 'Body', 'Trail', 'Trail', 'Crowd', 'Team', 'Counts'],
  [VECTOR, VECTOR, 'Trail'],
  [VECTOR, 'Body'],
  [VECTOR, 'Body', 'Body', 'Crowd'],
];

/** The types of a type's parts, each with its member's name, or none for an element. */
function partsOf(type) {
  const { members = {}, element } = TYPES[type] ?? {};
  return element ? [[undefined, element]] : Object.entries(members);
}

const holds = (type, wanted) => type === wanted || partsOf(type).some(([, part]) => holds(part, wanted));
const schemaOf = (type) => (type === 'number' ? 'd.i32' : type);

/** The path of every number in an object. */
function numbersIn(path, type) {
  if (type === 'number') return [path];
  const { element, length } = TYPES[type];
  if (element) return Array.from({ length }, (_, i) => numbersIn(`${path}[${i}]`, element)).flat();
  return partsOf(type).flatMap(([member, part]) => numbersIn(`${path}.${member}`, part));
}

class Generator {
  #state;
  #names = 0;
  #variables = [{ text: 'k', type: 'number' }]; // { text, type, isSlot, ownsObject }
  #functions = []; // { name, parameters: [{ type, isRef, isK }], result }
  #jumps = []; // the statements that may leave from here
  #result; // the current function's type, if it has one
  #budget = 0; // statements left to write
  #sharesFreely;
  #types;

  constructor(seed) {
    this.#state = Math.imul(seed, 0x9e3779b1);
    this.#types = this.pick(PALETTES);
    const usesMemory = this.chance(0.5);
    // Sharing into a buffer is often refused, and a refusal tests little. Most programs with one only do it safely.
    this.#sharesFreely = !usesMemory || this.chance(0.08);
    if (usesMemory) this.#variables.push({ text: 'store.$', type: 'Store' });
    if (usesMemory && this.chance(0.3)) this.#variables.push({ text: 'tile.$', type: 'Trail', isSlot: true });
    if (this.chance(0.3)) this.#variables.push({ text: 'cursor.$', type: VECTOR, isSlot: true });
    if (this.chance(0.3)) this.#variables.push({ text: 'spare.$', type: 'Body', isSlot: true });
  }

  // Choices

  below(limit) {
    this.#state = (this.#state + 0x9e3779b9) | 0;
    let bits = Math.imul(this.#state ^ (this.#state >>> 16), 0x85ebca6b);
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
    return ((bits ^ (bits >>> 16)) >>> 0) % limit;
  }

  chance(probability) {
    return this.below(1000) < probability * 1000;
  }

  pick(items) {
    return items.length ? items[this.below(items.length)] : undefined;
  }

  times(count, make) {
    return Array.from({ length: count }, (_, i) => make(i));
  }

  /** Runs one of the `[weight, make]` options, and another if that gives nothing. */
  choose(...options) {
    const total = options.reduce((sum, [weight]) => sum + weight, 0);
    for (;;) {
      let rest = this.below(total);
      const made = options.find(([weight]) => (rest -= weight) < 0)[1]();
      if (made !== undefined) return made;
    }
  }

  name(prefix) {
    return `${prefix}${this.#names++}`;
  }

  declare(prefix, variable) {
    const text = this.name(prefix);
    this.#variables.push({ text, ...variable });
    return text;
  }

  // Places

  index(length, depth) {
    if (depth < 0 || this.chance(0.45)) return this.below(length);
    const number = this.number(depth - 1);
    return or(length === 2 || this.chance(0.3) ? code`${number} & 1` : code`Math.abs(${number}) % ${length}`, 0, 1);
  }

  descend(path, type, wanted, depth) {
    if (type === wanted) return path;
    const [member, part] = this.pick(partsOf(type).filter(([, candidate]) => holds(candidate, wanted)));
    const isComputed = !member || (type === VECTOR && this.chance(0.05));
    const step = isComputed ? code`${path}[${this.index(TYPES[type].length ?? 2, depth)}]` : code`${path}.${member}`;
    return this.descend(step, part, wanted, depth);
  }

  /** A variable, or a part of one, for which `accepts` holds. */
  place(type, depth, accepts = () => true) {
    const variable = this.pick(this.#variables.filter((v) => holds(v.type, type) && accepts(v)));
    return variable && this.descend(variable.text, variable.type, type, depth);
  }

  /** What can be assigned: a `let`, or a part of any object. */
  slot(type, depth) {
    if (depth < 1 || this.chance(0.85)) return this.place(type, depth, (v) => v.isSlot || v.type !== type);
    const whole = this.pick(this.#types.filter((other) => other !== type && holds(other, type)));
    return whole && this.descend(this.call(whole, depth) ?? this.either(whole, depth), whole, type, depth - 1);
  }

  // Expressions

  small(depth) {
    return depth > 0 ? code`${this.number(depth)} % ${7 + this.below(50)}` : this.number(0);
  }

  number(depth) {
    const literal = () => 1 + this.below(9);
    if (depth <= 0) return or(this.choose([1, literal], [3, () => this.place('number', -1)]), 1, 'k');
    const [left, right] = [this.number(depth - 1), this.number(depth - 1)];
    const made = this.choose(
      [8, () => left],
      [6, () => this.place('number', depth - 1)],
      [4, () => code`(${left} ${this.pick(['+', '-', '^', '|', '&'])} ${right})`],
      [1, () => code`(${left} % 20 * (${right} % 20))`],
      [1, () => code`(${left} ${this.pick(['<<', '>>'])} ${this.below(3)})`],
      [1, () => code`Math.${this.pick(['trunc', 'floor'])}(${left} / ${literal()})`],
      [1, () => code`Math.${this.pick(['min', 'max'])}(${left}, ${right})`],
      [1, () => code`(${this.condition(depth - 1)} ? ${left} : ${right})`],
      [1, () => code`std.dot(${this.object(VECTOR, depth - 1)}, std.sign(${this.object(VECTOR, depth - 1)}))`],
      [1, () => this.update(depth - 1)],
      [3, () => this.call('number', depth - 1)],
    );
    return or(made, 1, left, right);
  }

  update(depth) {
    const slot = this.slot('number', depth);
    return slot && this.pick([code`(${slot}++)`, code`(--${slot})`]);
  }

  condition(depth) {
    const inner = () => this.condition(depth - 1);
    const made = this.choose(
      [3, () => `k ${this.pick(['>', '<', '!=='])} ${1 + this.below(2)}`],
      [3, () => code`(${this.number(depth)} & ${1 + this.below(2)}) === 0`],
      [2, () => code`${this.number(depth)} ${this.pick(['<', '>=', '!=='])} ${this.number(0)}`],
      [depth > 0 ? 1 : 0, () => code`(${inner()} ${this.pick(['&&', '||'])} ${inner()})`],
    );
    return or(made, 'k > 1', 'k > 0');
  }

  /** A literal, whose parts are the very objects that `part` gives. */
  literal(type, part) {
    const { element, length } = TYPES[type];
    if (element) return code`[${joined(this.times(length, () => part(element)), ', ')}]`;
    return code`{ ${joined(partsOf(type).map(([member, held]) => code`${member}: ${part(held)}`), ', ')} }`;
  }

  /** An object that shares nothing. */
  fresh(type, depth) {
    const part = (held) => (held === 'number' ? this.small(0) : this.object(held, depth - 1));
    const copy = (object) => this.pick([code`${type}(${object})`, code`std.copy(${object})`, code`(${object}).copy()`]);
    const isVector = type === VECTOR;
    const made = this.choose(
      [5, () => code`${type}(${isVector ? code`${this.small(depth)}, ${this.small(0)}` : this.literal(type, part)})`],
      [1, () => `${type}()`],
      [depth > 0 ? 2 : 0, () => copy(this.object(type, depth - 1))],
      [depth > 0 && isVector ? 1 : 0, () => code`(${part(type)}).yx`],
      [depth > 0 && isVector ? 1 : 0, () => code`std.add(${part(type)}, d.vec2i(1, 2))`],
      [depth > 0 && isVector ? 1 : 0, () => code`std.max(${part(type)}, ${part(type)})`],
    );
    return or(made, `${type}()`);
  }

  either(type, depth) {
    const [first, second] = [this.object(type, depth - 1), this.object(type, depth - 1)];
    return or(code`(${this.condition(depth - 1)} ? ${first} : ${second})`, first, second);
  }

  object(type, depth) {
    const place = this.place(type, depth - 1);
    if (depth <= 0) return place ? or(place, `${type}()`) : this.fresh(type, 0);
    const made = this.choose(
      [10, () => place],
      [2, () => this.fresh(type, depth)],
      [2, () => this.either(type, depth)],
      [type === VECTOR ? 0 : 2, () => code`(${this.literal(type, (held) => this.value(held, depth - 1))})`],
      [3, () => this.call(type, depth - 1)],
    );
    return or(made, `${type}()`);
  }

  value(type, depth) {
    return type === 'number' ? code`d.i32(${this.small(depth)})` : this.object(type, depth);
  }

  argument({ type, isRef, isK }, depth) {
    if (isK) return 'k';
    if (!isRef) return this.value(type, depth);
    if (type === 'number') return this.pick(this.#variables.filter((v) => v.cell))?.cell ?? 'd.ref(1)';
    return code`d.ref(${this.place(type, depth) ?? `${type}()`})`;
  }

  /** A call that gives this type, or any call. */
  call(type, depth) {
    const callee = this.pick(this.#functions.filter(({ result }) => !type || result === type));
    return callee && code`${callee.name}(${joined(callee.parameters.map((p) => this.argument(p, depth)), ', ')})`;
  }

  // Statements

  declaration() {
    const type = this.chance(0.15) ? 'number' : this.pick(this.#types);
    const [isSlot, isFresh] = [this.chance(0.4), type !== 'number' && this.chance(0.35)];
    const value = isFresh ? this.fresh(type, 1) : type === 'number' ? this.small(1) : this.object(type, 2);
    const name = this.declare('v', { type, isSlot, ownsObject: isFresh && !isSlot });
    return code`${isSlot ? 'let' : 'const'} ${name} = ${value};`;
  }

  cell() {
    const [name, value] = [this.name('cell'), this.value('number', 0)];
    this.#variables.push({ text: `${name}.$`, type: 'number', isSlot: true, cell: name });
    return code`const ${name} = d.ref(${value});`;
  }

  destructuring() {
    const [body, isSlot] = [this.object('Body', 1), this.chance(0.3)];
    const [at, age] = [VECTOR, 'number'].map((type) => this.declare('v', { type, isSlot }));
    return code`${isSlot ? 'let' : 'const'} { at: ${at}, age: ${age} } = ${body};`;
  }

  write() {
    const slot = this.slot('number', 1);
    return slot && code`${slot} ${this.pick(['=', '=', '+=', '-='])} ${this.small(1 + this.below(2))};`;
  }

  assignment() {
    const type = this.pick(this.#types);
    const slot = this.slot(type, 1);
    const value = () => (this.#sharesFreely && this.chance(0.65) ? this.object(type, 2) : this.fresh(type, 1));
    return slot && code`${slot} = ${value()};`;
  }

  /** Sharing into a slot that is surely in no buffer. */
  localShare() {
    const type = this.pick(this.#types);
    const isOwnSlot = (v) => v.ownsObject && partsOf(v.type).some(([, part]) => part === type) && v.type !== 'Team';
    const slot = this.place(type, 1, (v) => (v.isSlot && v.type === type) || isOwnSlot(v));
    return slot && code`${slot} = ${this.object(type, 2)};`;
  }

  /** An object that goes into any slot, and has no other name afterwards. */
  handOver() {
    const type = this.pick(this.#types);
    const [slot, name] = [this.slot(type, 1), this.name('made')];
    const write = code`${this.descend(name, type, 'number', 0)} = ${this.small(1)};`;
    return slot && code`const ${name} = ${this.fresh(type, 1)};\n${write}\n${slot} = ${name};`;
  }

  swap() {
    const type = this.pick(['Trail', 'Crowd']);
    const [array, i, j, held] = ['array', 'i', 'j', 'held'].map((prefix) => this.name(prefix));
    const place = this.place(type, 0);
    if (!place || !(this.#sharesFreely || this.chance(0.3))) return undefined;
    const index = () => this.index(TYPES[type].length, 1);
    const trade = `const ${held} = ${array}[${i}];\n${array}[${i}] = ${array}[${j}];\n${array}[${j}] = ${held};`;
    return code`const ${array} = ${place}, ${i} = ${index()}, ${j} = ${index()};\n${trade}`;
  }

  storeThroughRef() {
    const ref = this.pick(this.#variables.filter((v) => v.isRef));
    return ref && code`${ref.text} = ${this.fresh(ref.type, 1)};`;
  }

  look({ text, type }) {
    const terms = numbersIn(text, type).map((path, i) => or(`${path} * ${2 * i + 1}`, 0));
    return code`see(${joined(terms, ' + ')});`;
  }

  /** Runs `write` in a scope that may also be left by `jumps`. */
  scoped(jumps, write) {
    const outer = [this.#variables, this.#functions, this.#jumps];
    [this.#variables, this.#functions, this.#jumps] = [[...outer[0]], [...outer[1]], [...outer[2], ...jumps]];
    const written = write();
    [this.#variables, this.#functions, this.#jumps] = outer;
    return written;
  }

  /** Some of the objects declared since `firstVariable` stay unread at the end, so that lifetimes differ. */
  statements(count, depth, firstVariable = this.#variables.length) {
    const written = [];
    while (written.length < count && this.#budget-- > 0) written.push(this.statement(depth));
    const seen = this.#variables.slice(firstVariable).filter((v) => v.type !== 'Store' && this.chance(0.6));
    return lines([...written, ...seen.map((v) => this.look(v))]);
  }

  block(depth, jumps = [], ...variables) {
    return this.scoped(jumps, () => {
      this.#variables.push(...variables);
      return code`{\n${this.statements(1 + this.below(4), depth - 1)}}`;
    });
  }

  branch(depth) {
    const [condition, then] = [this.condition(1), this.block(depth)];
    const otherwise = this.chance(0.4) ? or(code` else ${this.block(depth)}`, '') : '';
    return or(code`if (${condition}) ${then}${otherwise}`, then);
  }

  loop(depth) {
    const [label, counter] = [this.name('loop'), this.name('n')];
    const jumps = ['break;', 'continue;', `break ${label};`, `continue ${label};`];
    const limit = this.pick([2, 3, 'k', 'k + 1']);
    const counted = () => this.block(depth, jumps, { text: counter, type: 'number' });
    const overElements = () => {
      const type = this.pick(['Trail', 'Crowd']);
      const [array, element] = [this.object(type, 1), this.name('each')];
      const body = this.block(depth, jumps, { text: element, type: TYPES[type].element });
      return code`${label}: for (const ${element} of ${array}) ${body}`;
    };
    return this.choose(
      [4, () => code`${label}: for (let ${counter} = 0; ${counter} < ${limit}; ${counter}++) ${counted()}`],
      [1, () => code`let ${counter} = 0;\n${label}: while (${counter}++ < ${limit}) ${counted()}`],
      [1, () => code`let ${counter} = 0;\n${label}: do ${counted()} while (++${counter} < ${limit});`],
      [2, overElements],
    );
  }

  switchStatement(depth) {
    const selector = this.number(1);
    const labels = this.pick([['case 0', 'case 1', 'default'], ['case 1', 'default', 'case 2'], ['case 2', 'case 3']]);
    const clause = (label) => code`${label}: ${this.block(depth, ['break;'])}${this.chance(0.6) ? ' break;' : ''}`;
    return code`switch (${selector} & 3) {\n${lines(labels.map(clause))}}`;
  }

  labelled(depth) {
    const label = this.name('block');
    return code`${label}: ${this.block(depth, [`break ${label};`])}`;
  }

  returnStatement() {
    return this.#result ? code`return ${this.value(this.#result, 2)};` : 'return;';
  }

  earlyExit() {
    const jump = this.pick(this.#jumps) ?? (this.chance(0.4) ? this.returnStatement() : undefined);
    return jump && code`if (${this.condition(1)}) ${this.chance(0.85) ? jump : this.returnStatement()}`;
  }

  statement(depth) {
    const nested = depth > 0 ? 1 : 0;
    const ending = (expression) => expression && code`${expression};`;
    return this.choose(
      [10, () => this.declaration()],
      [14, () => this.write()],
      [8, () => this.assignment()],
      [5, () => this.localShare()],
      [7, () => ending(this.call(undefined, 1))],
      [3, () => code`see(${this.number(2)});`],
      [2, () => this.earlyExit()],
      [1, () => this.destructuring()],
      [1, () => this.handOver()],
      [1, () => this.swap()],
      [1, () => (this.chance(0.5) ? this.cell() : undefined)],
      [3, () => this.storeThroughRef()],
      [4 * nested, () => this.branch(depth)],
      [4 * nested, () => this.loop(depth)],
      [nested, () => this.switchStatement(depth)],
      [nested, () => this.labelled(depth)],
      [nested, () => this.helper('closure')],
    );
  }

  // Functions

  parameter({ type, isRef, isK }) {
    if (isK) return 'k';
    if (!isRef) return this.declare('p', { type, isSlot: this.chance(0.3) });
    const name = this.name('ref');
    this.#variables.push({ text: `${name}.$`, type, isRef: type !== 'number', isSlot: type === 'number' });
    return name;
  }

  arrow(parameters, result, directive) {
    return this.scoped([], () => {
      const outerResult = this.#result;
      [this.#result, this.#jumps] = [result, []];
      const names = parameters.map((parameter) => this.parameter(parameter)).join(', ');
      const body = this.statements(1 + this.below(5), 1);
      const end = result ? code`${this.returnStatement()}\n` : '';
      this.#result = outerResult;
      return code`(${names}) => {\n${directive}\n${body}${end}}`;
    });
  }

  /** `kind` is `plain`, `closure` or `shell`. */
  helper(kind) {
    const favourite = this.pick(this.#types); // so that arguments overlap and come back
    const type = () => this.choose([3, () => favourite], [2, () => this.pick(this.#types)], [1, () => 'number']);
    const parameter = () => ({ type: type(), isRef: kind === 'shell' && this.chance(0.5) });
    const parameters = this.times(1 + this.below(3), parameter);
    const result = this.chance(0.3) ? undefined : type();
    if (kind !== 'closure') parameters.push({ type: 'number', isK: true });
    const [name, arrow] = [this.name(kind), this.arrow(parameters, result, kind === 'closure' ? '' : "'use gpu';")];
    this.#functions.push({ name, parameters, result });
    if (kind !== 'shell') return code`const ${name} = ${arrow};`;
    const schemas = parameters.map((p) => (p.isRef ? `d.ptrFn(${schemaOf(p.type)})` : schemaOf(p.type))).join(', ');
    return code`const ${name} = tgpu.fn([${schemas}]${result ? `, ${schemaOf(result)}` : ''})(${arrow});`;
  }

  program() {
    const helpers = this.times(this.pick([0, 0, 1, 1, 2, 3]), () => {
      this.#budget = 4;
      return this.helper(this.chance(0.7) ? 'plain' : 'shell');
    });
    this.#budget = 5 + this.below(10);
    const start = this.times(2, () => this.declaration());
    return code`${lines(helpers)}const f = (k) => {\n'use gpu';\n${lines(start)}${this.statements(12, 2, 0)}};`;
  }
}

export const generate = (seed) => new Generator(seed).program();
