// The rows that compare three versions of a shader: with `--place off`, split by hand, and placed by the compiler.
import { readFileSync } from 'node:fs';
import { build, save } from '../../tests/glsl/opengl.mjs';
import { reference } from '../../tests/placement/scene.mjs';
import { column } from './columns.mjs';

// Their hand splits do all that they can on the CPU.
const EXAMPLES = ['phong', 'pbr', 'bumpy', 'skinned', 'shadowed'];

// Their hand splits do nothing on the CPU.
const OWN = {
  lamps: {
    camera: {
      view: [1, 0, 0, 0, 0, 0.96, -0.28, 0, 0, 0.28, 0.96, 0, 0, 0, -3, 1],
      projection: [2.2, 0, 0, 0, 0, 2.2, 0, 0, 0, 0, -1, -1, 0, 0, -0.1, 0],
    },
    model: [0.96, 0.28, 0, 0, -0.28, 0.96, 0, 0, 0, 0, 1, 0, 0.1, 0, 0, 1],
    material: { albedo: [0.8, 0.7, 0.6], smoothness: 0.5 },
    time: 1.5,
    stops: 0.5,
    lamps: [0, 1, 2, 3].map((i) =>
      ({ orbit: [1 + i / 4, 2, 1.5 * i], cone: [15 + 2 * i, 30 + 3 * i], kelvin: 2200 + 1700 * i, lumens: 9 })),
  },
  marcher: { eye: [0.3, 2, 0], turn: [1, 0, 0, 0, 0.8, -0.6, 0, 0.6, 0.8], sun: [0.48, 0.8, 0.36] },
};

const VARIABLE = /^(float|vec|mat)(\d?) (\w+)Value(?:\[(\d+)])? = (.*);/gm;

/** The values of a file's constants, which are floats, vectors, 4 by 4 matrices or arrays of those matrices. */
function constantsOf(code) {
  const declarations = code.match(/^const .*/gm);
  const names = declarations.map((line) => line.split(' ')[1]);
  const variables = names.map((name) => `var<private> ${name}Value = ${name};`).join('');
  const source = save('values.wgsl', declarations.join('\n') + variables);
  const { library } = build(source, '--target', 'glsl', ...names.map((name) => `--keep=${name}Value`)).code;
  return [...library.matchAll(VARIABLE)].map(([, kind, width, name, length, text]) => {
    const numbers = text.match(/(?<![\w[])-?\d[\d.e-]*/g).map(Number);
    const one = { float: 'f32', vec: `vec${width}f`, mat: 'mat4x4f' }[kind];
    const type = length ? `array<${one}, ${length}>` : one;
    return { name, type, numbers: numbers.length > 1 ? numbers : Array(+width || 1).fill(numbers[0]) };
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
  const members = constants.map(({ name, type }) => `${name}: ${type}`);
  const block = `struct Hand { ${members} } @group(1) @binding(0) var<uniform> hand: Hand;`;
  const rest = code.replace(/^const .*/gm, '').replace(uses, 'hand.$1');
  return { file: save('hand.wgsl', rest + block), block: [...floats, 0, 0, 0] };
}

function placementRow(name, file, entry, inputs, byHand) {
  const [off, auto] = ['off', 'auto'].map((place) =>
    column(place, { file, flags: ['--entry', entry, '--place', place] }, inputs));
  return `{"${name}", {${off}, ${column('by hand', byHand, inputs)}, ${auto}}}`;
}

export async function placementRows() {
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
