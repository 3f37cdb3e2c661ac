// Very long programs go through every pass and compute the same, and inlining stops at its limits with an error.
import assert from 'node:assert/strict';
import { execute, suite, tercet, tool } from '../rig.mjs';

const repeated = (count, line) => Array.from({ length: count }, (_, i) => line(i)).join('\n');
const program = (functions, body) => `@group(0) @binding(0) var<storage, read_write> io: array<i32, 8>;
${functions}
@compute @workgroup_size(1) fn main() { var x = io[0];\n${body}\nio[0] = x + 1; }`;

const THROUGH_SSA = ['promote-all', 'fold', 'number', 'dead', 'demote', 'lower'];
const passes = (steps, input) => execute(tool('passes'), steps, { input });

function computesTheSame(input, steps = ['inline', ...THROUGH_SSA]) {
  const { status, stdout, stderr } = passes(['run', ...steps, 'reread', 'run'], input);
  assert.equal(status, 0, stderr);
  const [before, after] = stdout.split('\n');
  assert.match(before, /=/);
  assert.equal(after, before);
}

const chain = (count, body) => `fn f0(a: i32) -> i32 { return a; }\n${repeated(count, (i) => `fn f${i + 1}(a: i32) -> i32 { ${body(`f${i}`)} }`)}`;

await suite({
  'a long chain of operands': () => computesTheSame(program('', repeated(10_000, (i) => `x = x * 3 + io[${i % 8}];`))),
  'a long chain of joins': () => computesTheSame(program('', repeated(5000, (i) => `if io[${i % 8}] > x % 9 { x += ${i}; }`))),
  'many variables and many jumps in one loop'() {
    const body = repeated(2000, (i) => `if io[${i % 8}] > 99 { break; } v${i} += n;`);
    const [start, end] = [repeated(2000, (i) => `var v${i} = 1;`), repeated(2000, (i) => `x += v${i};`)];
    computesTheSame(program('', `${start} for (var n = 0; n < 3; n++) { ${body} } ${end}`));
  },
  'many early returns': () =>
    computesTheSame(program(`fn f(a: i32) -> i32 { ${repeated(3000, (i) => `if a == ${3000 - i} { return ${i}; }`)} return 9; }`, 'x = f(x + 9) * 2;')),
  'a long chain of calls'() {
    const input = program(chain(20_000, (callee) => `return ${callee}(a) + io[1];`), 'x = f20000(x);');
    assert.equal(passes([...THROUGH_SSA, 'pipeline'], input).status, 0);
  },
  'calls that double at each level'() {
    const { status, stderr } = passes(['inline'], program(chain(24, (callee) => `return ${callee}(a) + ${callee}(a + 1);`), 'x = f24(x);'));
    assert.equal(status, 1);
    assert.match(stderr, /error: inlining this call makes the shader too large or too deep/);
  },
  'calls that nest at each level'() {
    const input = program(chain(100, (callee) => `if a > 0 { return ${callee}(a - 1); } return 0;`), 'x = f100(x);');
    assert.match(passes(['inline'], input).stderr, /too large or too deep/);
    assert.equal(tercet(['minify', '-'], { input }).status, 0);
  },
});
