// The `lines` and `inputs` of `explain --json`. A comment that ends a line lists its stages, and no other line has any.
import assert from 'node:assert/strict';
import { project, suite, tercet } from '../rig.mjs';

const IMPORTS = "import tgpu, { d, std } from 'typegpu';\nimport { renderFn, cpu } from 'tercet';\n";

function explain(source) {
  const { status, stdout, stderr } = tercet(['explain', 'a.ts', '--json'], { cwd: project({ 'a.ts': IMPORTS + source }) });
  assert.equal(status, 0, stderr);
  return JSON.parse(stdout).programs[0];
}

function checkLines(source) {
  const expected = (IMPORTS + source).split('\n').flatMap((text, i) => {
    const stages = text.match(/\/\/ (.*)$/)?.[1].split(' ');
    return stages ? [{ file: 'a.ts', line: i + 1, stage: stages.at(-1), stages }] : [];
  });
  const { lines } = explain(source);
  assert.deepEqual(lines.map(({ file, line, stage, stages }) => ({ file, line, stage, stages })), expected);
  assert(lines.every(({ reason }) => reason));
}

await suite({
  'a renderFn and its helpers': () => checkLines(`
    export let model = d.mat4x4f.identity();
    export let gain = 0.5;
    function lobe(cosine: number, width: number) {
      'use gpu';
      const power = std.exp2(std.sin(width)); // cpu
      return std.pow(cosine, power); // fragment
    }
    export const draw = renderFn({ position: d.vec3f })((v) => {
      'use gpu';
      const half = 0.5; // constant
      const idle = std.sin(gain); // unused
      let sum = std.sin(v.position.x); // fragment
      sum += lobe(sum, gain) * half; // fragment
      return { // fragment
        $position: model * model * d.vec4f(v.position, 1), // cpu vertex
        color: d.vec4f(sum), // fragment
      };
    });`),

  'a function that a compute shader calls': () => checkLines(`
    const out = (await tgpu.init()).createMutable(d.f32);
    const square = (x: number) => {
      'use gpu';
      return x * x; // compute
    };
    export const main = tgpu.computeFn({ workgroupSize: [1] })(() => {
      'use gpu';
      out.$ = square(out.$); // compute
    });`),

  'inputs start as the source says': () => {
    const { inputs } = explain(`
      export let lamps = [1, 2].map((i) => ({ at: d.vec2f(i, -0.1), on: i > 1 }));
      export let turn = d.mat2x2f(1, 2, 3, 4);
      export let unknown: number;
      export const draw = renderFn({ position: d.vec4f })((v) => {
        'use gpu';
        const lamp = lamps[v.$vertexIndex];
        return { $position: v.position, color: d.vec4f(turn * lamp.at, d.f32(lamp.on), unknown) };
      });`);
    assert.deepEqual(inputs.map(({ name, type, initial }) => `${name} ${type} ${initial}`), [
      'lamps.0.at vec2f 1,-0.1', 'lamps.0.on bool 0', 'lamps.1.at vec2f 2,-0.1', 'lamps.1.on bool 1',
      'turn mat2x2f 1,2,3,4', 'unknown f32 0',
    ]);
  },
});
