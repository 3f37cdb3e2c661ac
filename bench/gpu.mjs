// Draws realistic shaders three ways through OpenGL, checks that the pictures agree, and times them on the GPU.
//
//   node bench/gpu.mjs [--costs] [--save FILE]
//
// --costs times single ops instead, for the costs in src/ir/ops.def. --save keeps the program and does not run it, for
// a machine that has a GPU but no compiler.
import { copyFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { callOf, prefixOf } from '../tests/glsl/native.mjs';
import { build, compileWithOpenGL, save, succeed } from '../tests/glsl/opengl.mjs';
import { reference } from '../tests/placement/scene.mjs';
import { project } from '../tests/rig.mjs';

const { values: options } = parseArgs({ options: { costs: { type: 'boolean' }, save: { type: 'string' } } });

// Their hand splits do all that they can on the CPU.
const EXAMPLES = ['phong', 'pbr', 'bumpy', 'skinned', 'shadowed'];

// Their hand splits do nothing on the CPU.
const OWN = {
  lamps: {
    camera: { view: [1, 0, 0, 0, 0, 0.96, -0.28, 0, 0, 0.28, 0.96, 0, 0, 0, -3, 1], projection: [2.2, 0, 0, 0, 0, 2.2, 0, 0, 0, 0, -1, -1, 0, 0, -0.1, 0] },
    model: [0.96, 0.28, 0, 0, -0.28, 0.96, 0, 0, 0, 0, 1, 0, 0.1, 0, 0, 1],
    material: { albedo: [0.8, 0.7, 0.6], smoothness: 0.5 },
    time: 1.5,
    stops: 0.5,
    lamps: [0, 1, 2, 3].map((i) => ({ orbit: [1 + i / 4, 2, 1.5 * i], cone: [15 + 2 * i, 30 + 3 * i], kelvin: 2200 + 1700 * i, lumens: 9 })),
  },
  marcher: { eye: [0.3, 2, 0], turn: [1, 0, 0, 0, 0.8, -0.6, 0, 0.6, 0.8], sun: [0.48, 0.8, 0.36] },
};

const folder = project({});
const functions = [];

/** The values of a file's constants, which are floats, vectors, 4 by 4 matrices or arrays of those matrices. */
function constantsOf(code) {
  const declarations = code.match(/^const .*/gm);
  const names = declarations.map((line) => line.split(' ')[1]);
  const variables = names.map((name) => `var<private> ${name}Value = ${name};`).join('');
  const source = save('values.wgsl', declarations.join('\n') + variables);
  const { library } = build(source, '--target', 'glsl', ...names.map((name) => `--keep=${name}Value`)).code;
  return [...library.matchAll(/^(float|vec|mat)(\d?) (\w+)Value(?:\[(\d+)])? = (.*);/gm)].map(([, kind, width, name, length, text]) => {
    const numbers = text.match(/(?<![\w[])-?\d[\d.e-]*/g).map(Number);
    const one = { float: 'f32', vec: `vec${width}f`, mat: 'mat4x4f' }[kind];
    return { name, type: length ? `array<${one}, ${length}>` : one, numbers: numbers.length > 1 ? numbers : Array(+width || 1).fill(numbers[0]) };
  });
}

/**
 * A hand split has its inputs, and the CPU's work on them, as constants, which a driver would fold. This moves them to
 * a uniform block, where an app has them.
 */
function withUniformBlock(file) {
  const code = readFileSync(file, 'utf8');
  const constants = constantsOf(code), floats = [];
  for (const { numbers } of constants) {
    while (floats.length % (numbers.length > 2 ? 4 : numbers.length)) floats.push(0);
    floats.push(...numbers);
  }
  const uses = new RegExp(`(?<![.\\w])(${constants.map(({ name }) => name).join('|')})\\b`, 'g');
  const block = `struct Hand { ${constants.map(({ name, type }) => `${name}: ${type}`)} } @group(1) @binding(0) var<uniform> hand: Hand;`;
  return { file: save('hand.wgsl', code.replace(/^const .*/gm, '').replace(uses, 'hand.$1') + block), block: [...floats, 0, 0, 0] };
}

/** Compiles one program under a name of its own, and returns its column. */
function column(name, { file, flags = [], block = [0] }, inputs = {}) {
  const out = project({});
  const program = build(file, '--target', 'glsl', '--host', 'c', '-o', out, ...flags);
  const [old, id] = [prefixOf(program), `program${functions.length}`];
  const rename = (text) => text.replace(new RegExp(`\\b(TERCET_)?${old}_`, 'g'), `$1${id}_`);
  functions.push(rename(`${readFileSync(join(out, program.files.at(-1)), 'utf8')}
    static void draw_${id}(void) {
      static ${old}_program program;
      static char why[1024];
      static const float block[] = {${block.map((number) => `${number.toExponential()}f`)}};
      static GLuint hand;
      scene.hand = hand = hand ? hand : offscreen_buffer(block, sizeof block);
      ${callOf(program, inputs)}
      if (!program.program) scene_require(${old}_create(&program, why, sizeof why), "${file}", why);
      ${old}_draw(&program, GL_TRIANGLES, &call);
    }\n`));
  return `{"${name}", draw_${id}}`;
}

function placementRow(name, file, entry, inputs, byHand) {
  const [off, auto] = ['off', 'auto'].map((place) => column(place, { file, flags: ['--entry', entry, '--place', place] }, inputs));
  return `{"${name}", {${off}, ${column('by hand', byHand, inputs)}, ${auto}}}`;
}

async function placementRows() {
  const rows = [];
  for (const name of EXAMPLES) {
    const hand = `examples/hand/${name}.wgsl`;
    rows.push(placementRow(name, `examples/${name}.ts`, name, (await reference(hand)).inputs, withUniformBlock(hand)));
  }
  for (const [name, inputs] of Object.entries(OWN)) {
    const file = `bench/gpu/${name}.ts`;
    rows.push(placementRow(name, file, 'lit', inputs, { file, flags: ['--entry', 'byHand', '--place', 'off'] }));
  }
  return rows;
}

const REPEATS = 24; // of two steps

// `x` and `y` are vec4f, and take turns, so that no two steps can be merged.
const STEPS = [
  'x * y + 0.3', 'y / x', 'x % y', 'floor(x) + y', 'fract(x) + y', 'round(x) + y', 'sign(x) + y', 'max(x, 0.3 - y)', 'step(x, y) + y',
  'clamp(x, -y, y) + y', 'mix(x, y, x)', 'select(x, y * 0.3, x > y)', 'smoothstep(y, vec4f(3), x)', 'sqrt(x) + y', 'inverseSqrt(x) + y',
  ...['sin', 'cos', 'tan', 'asin', 'acos', 'atan', 'sinh', 'tanh', 'asinh', 'exp', 'exp2', 'log', 'log2'].map((name) => `${name}(x) + y`),
  'pow(x, y)', 'atan2(x, y)', 'normalize(x) + y', 'length(x) + y', 'dot(x, y) + y', 'vec4f(vec4i(x)) + y',
  'bitcast<vec4f>(bitcast<vec4u>(x) / bitcast<vec4u>(y) + 99)',
];

function costColumn(name, step, repeats) {
  const swapped = step.replace(/\b[xy]\b/g, (letter) => (letter === 'x' ? 'y' : 'x'));
  return column(name, { file: save('step.wgsl', `
    @vertex fn place(@location(0) position: vec3f) -> @builtin(position) vec4f { return vec4f(position.xy, 0, 1); }
    @fragment fn paint(@builtin(position) at: vec4f) -> @location(0) vec4f {
      var x = at.xyxy * vec4f(1e-4, 2e-4, 3e-4, 4e-4);
      var y = 1.1 - x.wzxy;
      ${`x = ${step}; y = ${swapped};\n`.repeat(repeats)}
      return x + y;
    }`) });
}

/** Adds up varyings. There is room for only a quarter as many as the other columns have steps. */
function varyingsColumn() {
  const slots = [...Array(REPEATS / 2).keys()];
  return column('a quarter as many varyings', { file: save('varyings.wgsl', `
    struct Corner { @builtin(position) at: vec4f, ${slots.map((i) => `@location(${i}) v${i}: vec4f`)} }
    @vertex fn place(@location(0) position: vec3f) -> Corner {
      return Corner(vec4f(position.xy, 0, 1), ${slots.map((i) => `position.xyzx * vec4f(${i}.1, ${i}.2, ${i}.3, ${i}.4)`)});
    }
    @fragment fn paint(corner: Corner) -> @location(0) vec4f { return ${slots.map((i) => `corner.v${i}`).join(' + ')}; }`) });
}

const costs = () => `"costs", {${[costColumn('nothing', '', 0), ...STEPS.map((step) => costColumn(step, step, REPEATS)), varyingsColumn()]}}`;
const tables = `static const Row PLACEMENTS[] = {${[...(options.costs ? [] : await placementRows()), '{0}']}};
  static const Row COSTS = {${options.costs ? costs() : 0}};\n`;
writeFileSync(join(folder, 'programs.h'), functions.join('') + tables);
const program = compileWithOpenGL('bench/gpu/main.c', '-O2', `-I${folder}`, '-Itests/glsl/native');
if (options.save) copyFileSync(program, options.save);
else process.stdout.write(succeed(program, [], { timeout: 900_000 }));
process.exit(0); // Dawn would keep the process alive.
