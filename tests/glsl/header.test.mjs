// The C header apart from pictures: its CPU section against JavaScript's, its names, and `dispatch`.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { INPUTS, SOURCE } from '../placement/expressions.mjs';
import { project, suite } from '../rig.mjs';
import { inputsOf } from './native.mjs';
import { build, compileWithOpenGL, STRICT, succeed } from './opengl.mjs';

const floatsOf = (words) => new Float32Array(Uint32Array.from(words).buffer);

async function checkCpuSection(compiler, flags) {
  const folder = project({ 'both.ts': SOURCE, 'package.json': '{ "type": "module" }' });
  const [program] = ['js', 'c'].map((host) => build(join(folder, 'both.ts'), '--host', host, '-o', folder, ...flags));
  const values = { ...INPUTS, K: INPUTS.K.filter((_, i) => i % 4 < 3) };
  succeed(compiler, ['-xc', '-std=c11', ...STRICT, '-fsanitize=address,undefined', '-fno-sanitize-recover', '-I.', '-', '-lm'], {
    cwd: folder,
    input: `#include "both.h"
      #include <stdio.h>
      int main(void) {
        static const both_inputs inputs = ${inputsOf(program, values)};
        uint32_t block[both_uniform_bytes / 4];
        both_uniforms(&inputs, block);
        for (size_t i = 0; i < sizeof block / 4; i++) printf("%u ", block[i]);
      }\n`,
  });
  const inC = succeed('./a.out', [], { cwd: folder }).trim().split(' ').map(Number);
  const inJs = new Uint32Array((await import(pathToFileURL(join(folder, 'both.js')))).uniforms(values));
  assert(inC.length === inJs.length && inC.length > 400);
  // A word may hold an integer or a float. Close floats have close bits, but so would a wrong small integer.
  const [a, b] = [inC, inJs].map(floatsOf);
  const wrong = inC.findIndex((word, i) => word !== inJs[i] && !(Math.abs(b[i]) > 1e-6 && Math.abs(a[i] / b[i] - 1) < 1e-5));
  assert(wrong < 0, `word ${wrong} is ${inC[wrong]} in C, and ${inJs[wrong]} in JavaScript`);
}

const AWKWARD = `import { d, tgpu } from 'typegpu';
import { cpu } from 'tercet';
export let app = { float: d.f32(0), 'größe': d.vec2f(), isOn: false, rows: [{ class: d.i32(0) }, { class: d.i32(0) }] };
export let once = d.u32(0);
const layout = tgpu.bindGroupLayout({ union: { storage: d.arrayOf(d.f32), access: 'mutable' } });
export const int = tgpu.computeFn({ workgroupSize: [2], in: { id: d.builtin.globalInvocationId } })(({ id }) => {
  layout.$.union[id.x] = cpu(app.isOn ? app.float * app['größe'].y : 0) + cpu(app.rows[1].class) * id.x + once;
});`;

await suite({
  'the CPU section, under gcc': () => checkCpuSection('gcc', []),
  'the CPU section, minified, under clang': () => checkCpuSection('clang', ['--minify']),

  "names that are C's own, and dispatch"() {
    const folder = project({
      'int.ts': AWKWARD,
      'main.c': `#include "offscreen.h"
        #include "int.h"
        #include <stdio.h>
        int main(void) {
          int__program program;
          float results[4] = {0};
          if (!offscreen_start(false) || !int__create(&program, NULL, 0)) return 1;
          int__inputs inputs = {.app = {.float_ = 2, .gruf6udfe = {0, 3}, .isOn = true, .rows[1].class_ = -1}};
          int__call call = {.inputs = &inputs, .resources.union_ = offscreen_buffer(results, sizeof results), .constants.once = 100};
          int__dispatch(&program, &call, 2, 1, 1);
          glGetNamedBufferSubData(call.resources.union_, 0, sizeof results, results);
          printf("%g %g", (double)results[0], (double)results[3]);
        }\n`,
    });
    build(join(folder, 'int.ts'), '--target', 'glsl', '--host', 'c', '--minify', '-o', folder);
    assert.equal(succeed(compileWithOpenGL(join(folder, 'main.c')), []), '106 103');
  },
});
