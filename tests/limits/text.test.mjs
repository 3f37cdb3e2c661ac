// Text from the source stays text in all that is generated, and any name works in every language.
//
// Each list of words becomes the keys of host values, struct members, resources, attributes and targets, and where
// JavaScript lets it, the names of functions, variables and structs. Real compilers judge the results.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { Script } from 'node:vm';
import { transformSync } from 'esbuild';
import { build, glslang, STRICT, succeed } from '../glsl/opengl.mjs';
import { createPipelines } from '../pipelines.mjs';
import { device, nagaErrors, project, suite } from '../rig.mjs';

const gpu = await device({ execute: false });
const shaders = [];

const ESCAPE = 'globalThis.escaped = 1';
const MARKUP = [
  `"+(${ESCAPE})+"`, `'+(${ESCAPE})+'`, `\`+(${ESCAPE})+\``, `a\${${ESCAPE}}`, `a\n${ESCAPE};//`, `a\r${ESCAPE};//`,
  `a\u2028${ESCAPE};//`, `*/${ESCAPE}/*`, '</script><script>', '<!--', 'a\\', 'a??/', 'a\n#error', '%s%n@', '// a', 'min(',
  'a\0b', 'a\0c', '\x1b[2J', '\ud800', '', ' ', '01', '08', '-1', '1.5', 'a.b', 'a-b', 'a_b', 'a b', 'constructor', 'toString',
];
const FOREIGN = ['größe', 'gruf6udfe', 'é', 'e\u0301', 'цвет', 'свет', '色', '光', '𐰓', 'ªº', 'a\u200db', '℮', '😀', '$$', '_', '__', '__a', 'a__b', '_1', 'a'.repeat(2000), 'a'.repeat(2001)];

const wordsIn = (text) => [...new Set(text.match(/\b[A-Za-z_]\w*/g))];
const quotedIn = (file) => wordsIn(readFileSync(file, 'utf8').replace(/^(#|\/\/).*/gm, '').match(/"[\w ]+"/g).join());
const macrosOf = (headers) =>
  [...succeed('cc', ['-dM', '-E', '-'], { input: headers.map((name) => `#include <${name}.h>\n`).join('') }).matchAll(/^#define ([A-Za-z]\w*) /gm)].map(([, name]) => name);

const LISTS = {
  markup: MARKUP,
  'foreign names': FOREIGN,
  "WGSL's words": [...quotedIn('src/ir/reserved.c'), ...quotedIn('src/ir/ops.def'), ...wordsIn('vec4f vec4 f32 i32 array ptr read uniform position flat')],
  "GLSL's words": [...quotedIn('src/emit/glsl_reserved.c'), ...wordsIn('vec4 usubpassInputMS gl_Position GL_ES __LINE__ tc_flipY sampler2D defined')],
  "C's words": [...quotedIn('src/emit/host_c_name.c'), ...macrosOf(['math', 'stdbool', 'stddef', 'stdint', 'string']), ...wordsIn('_Bool __FILE__ class_ GL_RED')],
  "JavaScript's words": wordsIn('arguments await debugger delete eval function in instanceof let new null of super this typeof undefined var void with yield inputs fill f n u'),
};

function canDeclare(word) {
  if (['d', 'std', 'tgpu', 'renderFn'].includes(word) || !/^[\p{IDS}$_][\p{IDC}$\u200d]*$/u.test(word)) return false;
  try {
    new Script(`'use strict'; async () => { let ${word}; }`).runInThisContext();
    return true;
  } catch {
    return false;
  }
}

/** A program whose uniform block holds each word's host value, and which has `few` resources, attributes and targets. */
function sourceOf(words, few) {
  const each = (list, make, separator = ', ') => list.map((word, i) => make(JSON.stringify(word), i, word)).join(separator);
  const names = words.filter(canDeclare);
  return `import { d, std, tgpu } from 'typegpu';
    import { renderFn } from 'tercet';
    export let $host = { ${each(words, (key) => `[${key}]: d.f32(0)`)} };
    const $Struct = d.struct({ ${each(words, (key) => `[${key}]: d.f32`)} }).$name(${JSON.stringify(few[0])});
    const $layout = tgpu.bindGroupLayout({ $all: { uniform: $Struct }, ${each(few, (key) => `[${key}]: { uniform: d.vec4f }`)} });
    ${each(names, (_, __, name) => `const ${name} = (${name}: number) => { 'use gpu'; return std.sin(${name}); };`, '\n')}
    ${each(few, (key, i) => `const $named${i} = tgpu.fn([d.f32], d.f32)((x) => { 'use gpu'; return std.cos(x); }).$name(${key});`, '\n')}
    export const $draw = renderFn({ ${each(few, (key) => `[${key}]: d.vec4f`)} })(($v) => {
      'use gpu';
      let $x = std.dpdx(${each(few, (key) => `$v[${key}].x * $layout.$[${key}].x`, ' + ')});
      ${each(words, (key) => `$x = std.max($x * $host[${key}], $layout.$.$all[${key}]);`, '\n')}
      ${each(names, (_, __, name) => `$x = ${name}($x); { let ${name} = $x; ${name} *= ${name}; $x = ${name}; }`, '\n')}
      ${each(few, (_, i) => `$x = $named${i}($x);`, '\n')}
      return { $position: $v[${JSON.stringify(few[0])}], ${each(few, (key) => `[${key}]: $x`)} };
    });`;
}

const AWKWARD_PATH = "it's \"a\" `b` ${c} \\ é\n*/<!--</script>.ts";
const counting = (count) => Array.from({ length: count }, (_, i) => i + 1);
const sorted = (numbers) => [...numbers].filter(Boolean).sort((a, b) => a - b);

function buildIn(source, ...flags) {
  const folder = project({ [AWKWARD_PATH]: source, 'package.json': '{ "type": "module" }' });
  const program = build(join(folder, AWKWARD_PATH), '-o', join(folder, 'out'), '--map', ...flags);
  assert.equal(program.file, join(folder, AWKWARD_PATH));
  const texts = readdirSync(join(folder, 'out')).map((name) => [name, readFileSync(join(folder, 'out', name), 'utf8')]);
  for (const [name, text] of texts) {
    assert.doesNotMatch(text, /<\/script|<!--/, name);
    if (/\.(json|map)$/.test(name)) JSON.parse(text);
    if (name.endsWith('.d.ts')) assert.doesNotMatch(transformSync(text.replace(/^export (?=const|function)/gm, 'declare '), { loader: 'ts' }).code, /\w/);
  }
  return { program, path: (extension) => join(folder, 'out', `$draw${extension}`) };
}

async function checkJavaScript(source, words, ...flags) {
  const { program, path } = buildIn(source, '--host', 'js', ...flags);
  const { uniforms } = await import(pathToFileURL(path('.js')));
  const block = uniforms({ $host: Object.fromEntries(words.map((word, i) => [word, i + 1])) });
  assert.deepEqual(sorted(new Float32Array(block)), counting(words.length));
  assert(!globalThis.escaped);
  return program;
}

/** The inputs are as many floats as there are words, and each reaches the block. */
function checkC(source, words) {
  const { program, path } = buildIn(source, '--host', 'c', '--target', 'glsl');
  const input = `#define GL_GLEXT_PROTOTYPES
    #include <GL/glcorearb.h>
    #include <stdio.h>
    #include "${path('.h').split('/').at(-1)}"
    int main(void) {
      static float given[] = {${counting(words.length)}}, block[u24draw_uniform_bytes / 4];
      u24draw_inputs inputs;
      memcpy(&inputs, given, sizeof given);
      u24draw_uniforms(&inputs, block);
      for (size_t i = 0; i < sizeof block / 4; i++) printf("%g ", (double)block[i]);
      return sizeof inputs != sizeof given;
    }\n`;
  const options = { input, cwd: join(path(''), '..') };
  succeed('c++', ['-xc++', '-std=c++20', ...STRICT, '-fsyntax-only', '-I.', '-'], options);
  succeed('cc', ['-xc', '-std=gnu11', '-trigraphs', ...STRICT, '-I.', '-', '-lm'], options);
  assert.deepEqual(sorted(succeed('./a.out', [], options).split(' ').map(Number)), counting(words.length));
  return program;
}

async function check(list, few) {
  const words = [...new Set(list)];
  const source = sourceOf(words, few);
  for (const flags of [[], ['--minify']]) {
    const program = await checkJavaScript(source, words, ...flags);
    assert.deepEqual(program.attributes.map(({ name }) => name), few);
    await createPipelines(gpu, program);
    shaders.push(program.code);
  }
  glslang(await checkJavaScript(source, words, '--target', 'glsl-es'));
  glslang(checkC(source, words));
}

const FEW = 8;
const tests = {};
for (const [name, words] of Object.entries(LISTS)) tests[name] = () => check(words, words.slice(0, FEW));
for (const start of [8, 24]) tests[`markup from ${start}`] = () => check(MARKUP.slice(start, start + FEW), MARKUP.slice(start, start + FEW));
tests['naga takes them all'] = () => assert.deepEqual(nagaErrors(shaders).filter(Boolean), []);
await suite(tests);
