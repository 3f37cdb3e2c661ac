// `--host c`: each placement case links under glslang, and draws on Mesa what its reference draws on Dawn.
import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { BACKGROUND, CONTENTS, INDICES, INSTANCES, MESH, SIZE } from '../placement/scene.mjs';
import { tally } from '../rig.mjs';
import { assertPicture, buildCases } from './cases.mjs';
import { callOf, prefixOf } from './native.mjs';
import { compileWithOpenGL, FORMS, glslang, STRICT, succeed, TARGETS } from './opengl.mjs';

const bytes = (values) => `(const unsigned char[]){${new Uint8Array(values.buffer)}}`;
const buffer = (values) => `offscreen_buffer(${bytes(values)}, ${values.byteLength})`;

const SCENE = {
  ...Object.fromEntries(MESH.map(({ name, values }) => [name, buffer(values)])),
  indices: buffer(Uint32Array.from(INDICES)),
  image: `scene_texture(4, false, ${bytes(CONTENTS.image)})`,
  bumps: `scene_texture(4, false, ${bytes(CONTENTS.bumps)})`,
  shadowMap: `scene_texture(4, true, ${bytes(CONTENTS.shadowMap)})`,
  linear: 'scene_sampler(false)',
  nearer: 'scene_sampler(true)',
  table: buffer(CONTENTS.table),
  settings: buffer(CONTENTS.settings),
};

function drawing({ test, program }) {
  const [prefix, shape] = [prefixOf(program), `${program.targets.length}, ${test.hasDepth}`];
  return `{
    ${callOf(program, test.inputs)}
    ${prefix}_program program;
    scene_require(${prefix}_create(&program, why, sizeof why), "${test.file}", why);
    for (int i = 0; i < 2; i++, call.flip_y = true) {
      begin_picture(${shape});
      ${prefix}_draw(&program, GL_TRIANGLES, &call);
      end_picture(${shape});
    }
    ${prefix}_destroy(&program);
  }`;
}

const includes = (results) => results.map(({ program }) => `#include "${program.files.at(-1)}"\n`).join('');

const programsHeader = (results) => `${includes(results)}
static void draw_all(void) {
  char why[1024];
  struct { GLsizei count, instances; GLuint ${Object.keys(SCENE)}; } scene = {${INDICES.length}, ${INSTANCES}, ${Object.values(SCENE)}};
  ${results.map(drawing).join('\n')}
}\n`;

/** Gives each result its two `pictures`. */
function drawAll(target, folder, results) {
  writeFileSync(join(folder, 'programs.h'), programsHeader(results));
  const flags = [`-I${folder}`, `-DIS_ES=${target === 'glsl-es'}`, `-DBACKGROUND=${BACKGROUND}`, '-fsanitize=undefined', '-fno-sanitize-recover'];
  const output = succeed(compileWithOpenGL('tests/glsl/native/pictures.c', ...flags), [], { encoding: 'buffer', timeout: 600_000 });
  const floats = new Float32Array(Uint8Array.from(output).buffer);
  let read = 0;
  const take = (channels) => floats.subarray(read, (read += SIZE * SIZE * channels));
  for (const result of results)
    result.pictures = [0, 1].map(() => [...result.program.targets.map(() => take(4)), ...(result.test.hasDepth ? [take(1)] : [])]);
  assert.equal(read, floats.length);
}

/** With no OpenGL at all, and as C++ with each API's own header. It calls nothing but libm, `memcpy` and OpenGL. */
function checkHeaders(target, folder, results) {
  const api = target === 'glsl' ? '#define GL_GLEXT_PROTOTYPES\n#include <GL/glcorearb.h>\n' : '#include <GLES3/gl3.h>\n';
  const compile = (compiler, flags, text) => succeed(compiler, [...STRICT, ...flags, `-I${folder}`, '-'], { input: text + includes(results) });
  compile('clang', ['-xc', '-std=c11', '-fsyntax-only'], '');
  compile('clang', ['-xc++', '-std=c++11', '-fsyntax-only'], api);
  compile('c++', ['-xc++', '-std=c++17', '-fkeep-inline-functions', '-c', '-o', join(folder, 'all.o')], api);
  const calls = succeed('nm', ['--undefined-only', '--format=just-symbols', join(folder, 'all.o')]).split('\n');
  assert(calls.includes('glDrawElementsInstanced'));
  assert.deepEqual(calls.filter((name) => /alloc|free|_Zn[wa]|printf|puts/.test(name)), []);
}

// Two rasterisers round an interpolated float differently, so its low bits give different pictures.
const showsFloatBits = ({ code }) => code.includes('bitcast<');

const tests = new Map();
for (const target of TARGETS) {
  for (const [form, flags] of Object.entries(FORMS)) {
    const { folder, results } = buildCases(target, ['--host', 'c', ...flags]);
    const drawn = results.filter(({ test }) => !showsFloatBits(test) && (target === 'glsl' || !test.hasDepth));
    drawAll(target, folder, drawn);
    tests.set(`headers, ${target}, ${form}`, () => checkHeaders(target, folder, results));
    for (const result of results)
      tests.set(`${result.test.file}, ${target}, ${form}`, () => {
        glslang(result.program);
        result.pictures?.forEach((layers, i) => assertPicture(layers, result.test, i === 1));
      });
  }
}
await tally([...tests.keys()], (name) => tests.get(name)());
