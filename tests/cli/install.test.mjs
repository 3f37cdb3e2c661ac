// The installed library, found as a user finds it: with CMake from C, and with pkg-config from C++. Also the CMake
// function that compiles shaders.
// builds: optimised
import assert from 'node:assert/strict';
import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { compiler, execute, project, suite } from '../rig.mjs';

const PROGRAM = `#include <stdio.h>
#include <string.h>
#include <tercet.h>

static const char *read_file(void *user, const char *path, size_t *length) {
    (void)user;
    *length = strlen(path);
    return path;
}

int main(void) {
    tc_options options = TC_OPTIONS_INIT;
    options.read_file = read_file;
    tc_result *result = tc_minify("fn  one() -> i32 { return 3 - 2; }", &options);
    fputs(tc_output_at(result, 0)->text, stdout);
    tc_free(result);
}
`;

const cwd = project({
  'main.c': PROGRAM,
  'CMakeLists.txt': `cmake_minimum_required(VERSION 3.20)
    project(user C)
    find_package(tercet 0.1 REQUIRED)
    add_executable(user main.c)
    target_link_libraries(user tercet::libtercet)`,
});
const prefix = join(cwd, 'prefix');

function run(program, args, env) {
  const { status, stdout, stderr } = execute(program, args, { cwd, env: { ...process.env, ...env } });
  assert.equal(status, 0, `${program}: ${stderr}`);
  return stdout;
}

run('cmake', ['--install', dirname(compiler), '--prefix', prefix]);
const installed = (name) => join(prefix, readdirSync(prefix, { recursive: true }).find((file) => file.endsWith(name)));

await suite({
  find_package() {
    run('cmake', ['-S', '.', '-B', 'build', `-DCMAKE_PREFIX_PATH=${prefix}`]);
    run('cmake', ['--build', 'build']);
    assert.equal(run('build/user', []), 'fn one()->i32{return 1;}');
  },

  'pkg-config'() {
    const flags = run('pkg-config', ['--cflags', '--libs', 'tercet'], { PKG_CONFIG_PATH: dirname(installed('tercet.pc')) });
    run('c++', ['-Wall', '-Wextra', '-Wpedantic', '-Werror', '-xc++', 'main.c', ...flags.trim().split(' '), '-o', 'user']);
    assert.equal(run('./user', []), 'fn one()->i32{return 1;}');
  },

  'the C example draws, and follows a change in an import'() {
    cpSync('examples/native', join(cwd, 'example'), { recursive: true });
    run('cmake', ['-S', 'example', '-B', 'example/build', `-DCMAKE_PREFIX_PATH=${prefix}`]);
    function meanColor() {
      run('cmake', ['--build', 'example/build']);
      run('example/build/torus', ['torus.ppm']);
      const pixels = readFileSync(join(cwd, 'torus.ppm')).subarray(-640 * 480 * 3);
      return [0, 1, 2].map((channel) => pixels.reduce((sum, byte, i) => sum + (i % 3 === channel ? byte : 0), 0) / (640 * 480));
    }
    const [red, , blue] = meanColor();
    assert(red > blue + 10, 'the ring is not red');
    assert.doesNotMatch(run('cmake', ['--build', 'example/build']), /Compiling shaders/);
    const palette = join(cwd, 'example/palette.ts');
    writeFileSync(palette, readFileSync(palette, 'utf8').replace('0.85, 0.3, 0.12', '0.12, 0.3, 0.85'));
    const [newRed, , newBlue] = meanColor();
    assert(newBlue > newRed + 10, 'the ring did not turn blue');
  },

  'it defines no name but its own, and holds no state'() {
    const symbols = run('nm', ['--defined-only', installed('libtercet.a')]).split('\n').map((line) => line.split(' '));
    assert.deepEqual(symbols.filter(([, kind, name]) => /^[A-Z]$/.test(kind) && !name.startsWith('tc_')), []);
    assert.deepEqual(symbols.filter(([, kind]) => kind === 'b'), []);
  },
});
