// Compiles the programs that main.c times. Each is a column of a table there, with a C function that draws it.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { callOf, prefixOf } from '../../tests/glsl/native.mjs';
import { build } from '../../tests/glsl/opengl.mjs';
import { project } from '../../tests/rig.mjs';

/** The C of every column so far. */
export const functions = [];

/** Compiles one program under a name of its own, and returns its column. */
export function column(name, { file, flags = [], block = [0] }, inputs = {}) {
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
