// The row that times long chains of single ops, for the costs in src/ir/ops.def.
import { save } from '../../tests/glsl/opengl.mjs';
import { column } from './columns.mjs';

const REPEATS = 24; // of two steps

// `x` and `y` are vec4f, and take turns, so that no two steps can be merged.
const STEPS = [
  'x * y + 0.3', 'y / x', 'x % y', 'floor(x) + y', 'fract(x) + y', 'round(x) + y', 'sign(x) + y', 'max(x, 0.3 - y)',
  'step(x, y) + y', 'clamp(x, -y, y) + y', 'mix(x, y, x)', 'select(x, y * 0.3, x > y)', 'smoothstep(y, vec4f(3), x)',
  ...'sqrt inverseSqrt sin cos tan asin acos atan sinh tanh asinh exp exp2 log log2'.split(' ').map((name) => `${name}(x) + y`),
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

export function costsRow() {
  const columns = [costColumn('nothing', '', 0), ...STEPS.map((step) => costColumn(step, step, REPEATS)), varyingsColumn()];
  return `{"costs", {${columns}}}`;
}
