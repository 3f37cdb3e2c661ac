// The judges of GLSL: glslang, and Mesa through EGL.
import assert from 'node:assert/strict';
import { mkdtempSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execute, scratch, tercet } from '../rig.mjs';

export const TARGETS = ['glsl', 'glsl-es'];
export const FORMS = { readable: [], minified: ['--minify'] };
export const STRICT = ['-Wall', '-Wextra', '-Wpedantic', '-Wshadow', '-Wconversion', '-Werror'];
const EXTENSIONS = { vertex: 'vert', fragment: 'frag', compute: 'comp' };

export function succeed(program, args, options) {
  const { status, stdout, stderr } = execute(program, args, options);
  assert(status === 0, `${program} ended with ${status}: ${stderr || stdout.match(/ERROR.*/)?.[0] || stdout}`);
  return stdout;
}

/** The only program of a build that must succeed. */
export function build(file, ...flags) {
  const { status, stdout, stderr } = tercet(['build', file, '--json', ...flags]);
  assert(status === 0, `build ended with ${status}: ${stderr}`);
  return JSON.parse(stdout).programs[0];
}

export function save(name, contents) {
  const path = join(mkdtempSync(join(scratch, 'file-')), name);
  writeFileSync(path, contents);
  return path;
}

const shaderFiles = ({ code }) => Object.entries(code).map(([stage, text]) => [stage, save(`a.${EXTENSIONS[stage]}`, text)]);

export const glslang = (program) => succeed('glslangValidator', ['-l', ...shaderFiles(program).map(([, path]) => path)]);

/** Compiles a C program that uses examples/native/offscreen.h, and returns its path. */
export function compileWithOpenGL(source, ...flags) {
  const path = save('program', '');
  succeed('cc', ['-std=c11', ...STRICT, '-Iexamples/native', ...flags, source, '-o', path, '-lEGL', '-lOpenGL', '-lm']);
  return path;
}

export const byPlace = (a, b) => a.group - b.group || a.binding - b.binding;

function commandsOf({ program, contents }) {
  const bindings = program.glBindings.toSorted(byPlace).map((slot) => {
    const binding = program.bindings.find((other) => !byPlace(other, slot));
    const sampler = slot.sampler && program.bindings.find((other) => !byPlace(other, slot.sampler));
    const texture = binding.texture && [binding.texture.viewDimension, binding.texture.sampleType, +(sampler?.sampler.type === 'comparison')];
    return [slot.kind, save('data', contents(binding)), slot.name, slot.index, ...(texture ?? [])];
  });
  return [...shaderFiles(program), ['link'], ...bindings, [program.code.compute ? 'dispatch' : 'draw']];
}

let runner;

/** Runs each `{ program, contents(binding) }` as native/run.c describes, and gives its words or its error's text. */
export function runOnOpenGL(target, jobs) {
  runner ??= compileWithOpenGL('tests/glsl/native/run.c');
  const input = jobs.flatMap(commandsOf).map((words) => `${words.join(' ')}\n`).join('');
  const env = { ...process.env, MESA_SHADER_CACHE_DIR: scratch };
  const output = succeed(runner, [target === 'glsl' ? 'gl' : 'es'], { input, env, timeout: 600_000 });
  return output.split('\n').slice(0, -1).map((line) => JSON.parse(line));
}
