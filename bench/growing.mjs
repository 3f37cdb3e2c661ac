// Programs that grow in one way, each in TypeScript and in WGSL, as `{ path: text }`. None of their code is dead.
const repeated = (count, line, separator = '\n') => Array.from({ length: count }, (_, i) => line(i)).join(separator);

/** What differs between the two languages. `data` is an array of floats in a buffer. */
const TYPESCRIPT = {
  head: `import { d, std, tgpu } from 'typegpu';
export const io = tgpu.bindGroupLayout({ data: { storage: d.arrayOf(d.f32), access: 'mutable' } });`,
  data: 'io.$.data',
  std: 'std.',
  vector: 'd.vec3f',
  constant: 'const',
  variable: 'let',
  helper: (name, body) => `export const ${name} = tgpu.fn([d.f32], d.f32)((x) => {\n'use gpu';\n${body}\n});`,
  entry: (name, body) => `export const ${name} = tgpu.computeFn({ workgroupSize: [1] })(() => {\n'use gpu';\n${body}\n});`,
  extension: 'ts',
};
const WGSL = {
  head: '@group(0) @binding(0) var<storage, read_write> data: array<f32>;',
  data: 'data',
  std: '',
  vector: 'vec3f',
  constant: 'let',
  variable: 'var',
  helper: (name, body) => `fn ${name}(x: f32) -> f32 {\n${body}\n}`,
  entry: (name, body) => `@compute @workgroup_size(1) fn ${name}() {\n${body}\n}`,
  extension: 'wgsl',
};
export const LANGUAGES = { TYPESCRIPT, WGSL };

const oneFile = ({ head, extension }, ...parts) => ({ [`index.${extension}`]: [head, ...parts].join('\n') });
const update = ({ variable, data }, statements, slot = 0) =>
  `${variable} x = ${data}[${slot}];\n${statements}\n${data}[${slot}] = x;`;

function statement({ std, data, vector, constant, variable }, i) {
  return [
    `x = x * ${i}.5 + ${std}sin(x);`,
    `if (x > ${data}[${i % 64}]) { x -= ${std}floor(x * ${i}.25); }`,
    `${constant} p${i} = ${vector}(x, ${data}[${i % 64}], ${i}.5);`,
    `x += ${std}length(p${i - 1}) * p${i - 1}.y;`,
    `for (${variable} n = 0; n < 3; n++) { x = x * 0.5 + ${data}[n + ${i}]; }`,
    `${data}[${i}] = x;`,
  ][i % 6];
}

const statements = (language, count, first = 0) => repeated(count, (i) => statement(language, 6 * first + i));

/** Helper i calls helpers 2i + 1 and 2i + 2; every other one is called twice, so that not all are inlined. */
const calleesOf = (i, count) => [2 * i + 1, 2 * i + 2].filter((callee) => callee < count);

function helper(language, i, count) {
  const calls = calleesOf(i, count).map((callee) => (callee % 2 ? ` + helper${callee}(y)` : ` + helper${callee}(x) * helper${callee}(y)`));
  const wave = `${language.std}${['sin', 'cos', 'exp', 'abs', 'fract'][i % 5]}(x * ${i}.5)`;
  return language.helper(`helper${i}`, `${language.constant} y = ${wave} / (x * x + ${i}.25);\nreturn y${calls.join('')};`);
}

const callFirstHelper = (language) => language.entry('main', update(language, 'x = helper0(x);'));

function typescriptModules(count) {
  const files = oneFile(TYPESCRIPT, `import { helper0 } from './m0.ts';`, callFirstHelper(TYPESCRIPT));
  for (let i = 0; i < count; i++) {
    const imports = calleesOf(i, count).map((callee) => `import { helper${callee} } from './m${callee}.ts';`);
    files[`m${i}.ts`] = [`import { d, std, tgpu } from 'typegpu';`, ...imports, helper(TYPESCRIPT, i, count)].join('\n');
  }
  return files;
}

const root = (language, i) => language.entry(`main${i}`, update(language, statements(language, 6, i), i));

/** WGSL has no imports, so its modules are files that have nothing to do with each other. */
const wgslModules = (count) => Object.fromEntries(Array.from({ length: count }, (_, i) => [`m${i}.wgsl`, `${WGSL.head}\n${root(WGSL, i)}`]));

/** From what grows to the most of it that is measured, and to the program with `count` of it. */
export const GROWING = {
  functions: {
    most: 20_000,
    program: (language, count) =>
      oneFile(language, repeated(count, (i) => helper(language, count - 1 - i, count)), callFirstHelper(language)),
  },
  statements: {
    most: 40_000,
    program: (language, count) => oneFile(language, language.entry('main', update(language, statements(language, count)))),
  },
  // All are alive at once, and half of them are assigned again in a branch.
  locals: {
    most: 20_000,
    program(language, count) {
      const { constant, variable, data, std } = language;
      const declarations = repeated(count, (i) => `${i % 2 ? constant : variable} v${i} = ${std}sin(${data}[${i}] + x);`);
      const assignments = repeated(count / 2, (i) => `v${2 * i} *= v${2 * i + 1};`);
      const uses = repeated(count, (i) => `x = x * v${i} + v${i};`);
      return oneFile(language, language.entry('main', update(language, `${declarations}\nif (x > 0) {\n${assignments}\n}\n${uses}`)));
    },
  },
  modules: { most: 2000, program: (language, count) => (language === WGSL ? wgslModules : typescriptModules)(count) },
  roots: { most: 2000, program: (language, count) => oneFile(language, repeated(count, (i) => root(language, i))) },
};
