// An error in a template has its own line, whatever `${…}` and escapes come before it.
// expect: refusal
// says: case.ts:12:30: error: `missing` is not declared
// says: case.ts:15:43: error: `nothing` is not declared
import { d, tgpu } from 'typegpu';

const [size, lines, wrong] = [1000000, '\n\n', '1 + nothing'];

const first = tgpu.fn([], d.f32)(`() {
  let a = ${size}; ${lines} // \`a\`
  let b = ${size}${0};
  return a * ${size} + b +   missing; // error
}`);
const second = tgpu.fn([], d.f32)(`() {
  let a = ${size}; ${lines}  return a + ${wrong}; // error
}`);

export const f = (k: number) => {
  'use gpu';
  return first() + second() + k;
};
