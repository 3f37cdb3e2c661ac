// A build by clang with ThreadSanitizer, unoptimised so that it is quick.
// builds: optimised
import assert from 'node:assert/strict';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { execute, project, suite } from '../rig.mjs';
import { MANY_INPUTS } from './sources.mjs';

function run(program, ...args) {
  const { status, stdout, stderr } = execute(program, args, { timeout: 600_000 });
  assert.equal(status, 0, `${program} ${args.slice(0, 3).join(' ')}: ${stderr}`);
  return stdout;
}

const build = project({});
const library = join(build, 'libtercet.a');
const settings = ['BUILD_TYPE=None', 'C_COMPILER=clang', 'C_FLAGS=-fsanitize=thread', 'RULE_MESSAGES=OFF'];
run('cmake', '-S', '.', '-B', build, ...settings.map((setting) => `-DCMAKE_${setting}`));
run('cmake', '--build', build, '-j', availableParallelism());

// The sanitizer cannot start where the kernel spreads mappings widely.
const sanitized = (...command) => run('setarch', '--addr-no-randomize', ...command);

await suite({
  "the command's threads do not race"() {
    const tercet = (...words) => sanitized(join(build, 'tercet'), ...words, '-j', '4', '-o', project({}));
    const [shaders, scripts] = ['.wgsl', '.ts'].map((ending) => MANY_INPUTS.filter((path) => path.endsWith(ending)));
    tercet('build', ...MANY_INPUTS, '--minify', '--host', 'js', '--map', '--keep', 'main');
    tercet('build', ...scripts, '--target', 'glsl', '--host', 'c');
    tercet('build', 'bench/programs/island/index.ts', '--minify', '--map');
    tercet('minify', ...shaders);
  },

  'calls and jobs on several threads do not race'() {
    for (const name of ['library', 'jobs', 'overlap']) {
      run('clang', '-fsanitize=thread', '-Iinclude', '-Itests', `tests/cli/${name}.test.c`, library, '-lm', '-o', join(build, name));
      sanitized(join(build, name));
    }
  },

  'this library too defines no name but its own'() {
    const names = run('nm', '--defined-only', '--extern-only', library).match(/(?<= [A-Z] )\S+/g);
    assert(names.includes('tc_build'));
    assert.deepEqual(names.filter((name) => !name.startsWith('tc_')), []);
  },
});
