// Random apps that change a few values, keep earlier ones, and make and use pipelines between the changes.
import { Random } from '../behaviour/random.mjs';

// What the values are, and how a shader gets a number from one.
const KINDS = [
  { make: (n) => `(x: number) => { 'use gpu'; return x * ${n}; }`, use: (value) => `${value}(d.f32(1))` },
  { make: (n) => `root.createMutable(d.f32, ${n})`, use: (value) => `${value}.$`, bump: (value) => `${value}.$ += 10;` },
  { make: (n) => `root.createReadonly(d.arrayOf(d.f32, ${n}))`, use: (value) => `d.f32(${value}.$.length)` },
  { make: (n) => `'mode ${n}'`, use: (value) => `d.f32(${value} === 'mode 1' ? 1 : ${value} === 'mode 2' ? 2 : 3)` },
  { make: (n) => `${n}.5`, use: (value) => `d.f32(${value})` },
  { make: (n) => `{ size: ${n}.5 }`, use: (value) => `d.f32(${value}.size)` },
];

// Where a changing value is kept. `live` is how a shader reads it, if it can.
const CELLS = [
  (name, first) => ({ declaration: `let ${name} = ${first};`, read: name, live: name, write: (value) => `${name} = ${value}` }),
  (name, first) => ({
    declaration: `const ${name} = { held: ${first} };`,
    read: `${name}.held`, live: `${name}.held`, write: (value) => `${name}.held = ${value}`,
  }),
  (name, first) => ({
    declaration: `const ${name} = new (class { held = ${first}; get current() { return this.held; } hold(value) { this.held = value; } })();`,
    read: `${name}.current`, live: `${name}.held`, write: (value) => `${name}.hold(${value})`,
  }),
  (name, first) => ({
    declaration: `const ${name} = ((held) => ({ get: () => held, put: (value) => { held = value; } }))(${first});`,
    read: `${name}.get()`, write: (value) => `${name}.put(${value})`,
  }),
  (name, first) => ({ declaration: `let ${name} = null;`, read: `(${name} ?? ${first})`, write: (value) => `${name} = ${value}` }),
  (name) => ({ declaration: `let ${name} = 0;`, read: `[value1, value2, value3][${name}]`, write: () => `${name} = (${name} + 1) % 3` }),
];

const LOOKUPS = [
  '({ once: value1, twice: value2 })[input.mode]',
  '({ twice: value3, once: value2 })[input.mode]',
  '(({ once: value1 })[input.mode] ?? value3)',
  '(input.flag ? value2 : value1)',
];

export function generate(seed) {
  const random = new Random(seed), kind = random.pick(KINDS);
  const lines = [], kept = [], unused = [];
  const fresh = (stem) => `${stem}${lines.length}`;
  const constant = () => `value${1 + random.below(3)}`;
  const cells = Array.from({ length: 1 + random.below(2) }, (_, i) => random.pick(CELLS)(`cell${i}`, constant()));
  const read = () => random.pick(cells).read;
  const value = () => random.pick([constant, constant, read, () => random.pick(LOOKUPS)])();
  const write = () => random.pick(cells).write(value());

  function pipeline(...own) {
    const others = [...kept, ...cells.flatMap(({ live }) => live ?? []), constant()];
    const values = [...own, random.pick(others), random.pick(others)].slice(0, 2);
    const stores = values.map((each, i) => `out.$[${i}] = ${kind.use(each)};`);
    return `root.createGuardedComputePipeline(() => { 'use gpu'; ${kind.bump?.(values[0]) ?? ''} ${stores.join(' ')} })`;
  }

  const declared = (name, text) => (lines.push(`const ${name} = ${text};`), name);
  const MAKERS = [
    () => pipeline(),
    () => `${declared(fresh('make'), `(given) => ${pipeline('given')}`)}(${value()})`,
    () => `${declared(fresh('make'), `() => { const own = ${read()}; return ${pipeline('own')}; }`)}()`,
  ];
  const STEPS = [
    () => kept.push(declared(fresh('kept'), value())),
    () => lines.push(`${write()};`),
    () => lines.push(`${declared(fresh('change'), `() => { ${write()}; }`)}();`),
    () => lines.push(`await use(${random.pick(MAKERS)()});`),
    () => {
      const made = random.pick(MAKERS)();
      unused.push(declared(fresh('pipeline'), made));
    },
  ];
  for (let count = 4 + random.below(5); count; count--) random.pick(STEPS)();
  for (const made of [...unused, random.pick(MAKERS)()]) lines.push(`await use(${made});`);

  return `import { d } from 'typegpu';
export async function run(root, input) {
  const out = root.createMutable(d.arrayOf(d.f32, 2)), results = [];
  const use = async (pipeline) => { pipeline.dispatchThreads(); results.push(await out.read()); };
  const ${[1, 2, 3].map((n) => `value${n} = ${kind.make(n)}`).join(', ')};
  ${[...cells.map(({ declaration }) => declaration), ...lines].join('\n  ')}
  return results;
}
`;
}
