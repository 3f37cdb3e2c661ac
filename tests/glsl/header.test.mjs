// The C header apart from pictures: its CPU section against JavaScript's, its names, and `dispatch`.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { INPUTS, SOURCE } from '../placement/expressions.mjs';
import { execute, project, suite } from '../rig.mjs';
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

const UNEVEN = `import { d, std, tgpu } from 'typegpu';
import { cpu } from 'tercet';
export let lamps: { power: number }[] = JSON.parse(''), pair: [number, d.v2f] = JSON.parse(''), sun = JSON.parse('');
const layout = tgpu.bindGroupLayout({ out: { storage: d.f32, access: 'mutable' } });
export const uneven = tgpu.computeFn({ workgroupSize: [1] })(() => {
  layout.$.out = cpu(lamps[2].power + lamps.length + pair[0] + pair[1].y + d.f32(sun.z) + std.dot(d.vec3f(sun), d.vec3f(1, 0, 0)));
});`;

const FLAT = `enable clip_distances;
struct Corner { @builtin(position) place: vec4f, @location(0) @interpolate(flat) index: u32, @builtin(clip_distances) clip: array<f32, 1> }
@vertex fn corner(@builtin(vertex_index) i: u32) -> Corner {
  return Corner(vec4(f32(i / 2) * .35 - .95, f32(i % 2) * 1.5 - .8, 0, 1), i, array(1));
}
@fragment fn paint(@location(0) @interpolate(flat) index: u32) -> @location(0) vec4f { return vec4(f32(index + 1) / 255); }`;

/** The first vertices that show, for each mode, without indices and with each size of them, back faces culled. */
function firstVertices(target) {
  const folder = project({
    'flat.wgsl': FLAT,
    'main.c': `#include "offscreen.h"
      #include "flat.h"
      #include <stdio.h>
      int main(void) {
        flat_program program;
        if (!offscreen_start(${target === 'glsl-es'}) || !flat_create(&program, NULL, 0)) return 1;
        offscreen_target(32, 32, GL_RGBA8);
        glEnable(GL_CULL_FACE);
        glEnable(GL_PRIMITIVE_RESTART_FIXED_INDEX);
        const GLubyte bytes[] = {1, 0, 3, 2, 5, 0xff, 7, 6, 9, 8, 11, 10};
        const GLushort shorts[] = {1, 0, 3, 0xffff, 5, 4, 7, 6, 9, 8, 11, 10};
        const flat_call calls[] = {
          {.count = 12, .flip_y = true},
          {.count = 12, .indices = offscreen_buffer(bytes, sizeof bytes), .index_type = GL_UNSIGNED_BYTE},
          {.count = 12, .indices = offscreen_buffer(shorts, sizeof shorts), .index_type = GL_UNSIGNED_SHORT},
        };
        const GLenum modes[] = {GL_LINES, GL_LINE_STRIP, GL_TRIANGLES, GL_TRIANGLE_STRIP};
        for (int i = 0; i < 24; i++) {
          GLubyte pixels[32 * 32 * 4];
          unsigned shown = 0;
          glClear(GL_COLOR_BUFFER_BIT);
          glCullFace(i < 12 ? GL_BACK : GL_FRONT);
          flat_draw(&program, modes[i % 4], &calls[i / 4 % 3]);
          glReadPixels(0, 0, 32, 32, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
          for (size_t j = 0; j < sizeof pixels; j += 4) shown |= 1u << pixels[j] >> 1;
          printf("%x ", shown);
        }
        return glGetError() != GL_NO_ERROR;
      }\n`,
  });
  build(join(folder, 'flat.wgsl'), '--target', target, '--host', 'c', '-o', folder);
  return succeed(compileWithOpenGL(join(folder, 'main.c')), []);
}

await suite({
  'an array with its length, a tuple, and a part beside its whole'() {
    const folder = project({ 'uneven.ts': UNEVEN });
    build(join(folder, 'uneven.ts'), '--host', 'c', '-o', folder);
    const input = `#include "uneven.h"
      int main(void) {
        float block[4];
        uneven_uniforms(&(uneven_inputs){.lamps = {._2.power = 1, .length = 2}, .pair = {._0 = 4, ._1 = {0, 8}}, .sun = {16, 0, 32}}, block);
        return (int)block[0];
      }\n`;
    succeed('cc', ['-xc', '-std=c11', ...STRICT, '-I.', '-', '-lm'], { cwd: folder, input });
    assert.equal(execute('./a.out', [], { cwd: folder }).status, 63);
  },

  'OpenGL ES has clip distances, and takes flat values from the same vertices as OpenGL'() {
    const expected = firstVertices('glsl');
    assert.match(expected, /^555 7ff /);
    assert.equal(firstVertices('glsl-es'), expected);
  },

  'the CPU section, under gcc': () => checkCpuSection('gcc', []),
  'the CPU section, minified, under clang': () => checkCpuSection('clang', ['--minify']),

  'a root whose name has no letter'() {
    const code = '@vertex fn corner(@location(0) place: vec4f) -> @builtin(position) vec4f { return place; } @fragment fn paint() {}';
    const prefixes = { _: 'u5f', __: '___', $: 'u24', 7: '_7' };
    const folder = project(Object.fromEntries(Object.keys(prefixes).map((name) => [`${name}.wgsl`, code])));
    for (const name of Object.keys(prefixes)) build(join(folder, `${name}.wgsl`), '--target', 'glsl-es', '--host', 'c', '-o', folder);
    const input = Object.entries(prefixes).map(([name, prefix]) => `#include "${name}.h"\n${prefix}_attribute of${prefix};\n`).join('');
    succeed('cc', ['-xc', '-std=c11', ...STRICT, '-I.', '-fsyntax-only', '-'], { cwd: folder, input: `#include <GLES3/gl31.h>\n${input}` });
  },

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
