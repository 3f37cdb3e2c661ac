// The care that the command takes of files, and of text that it did not write, when things go wrong.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, closeSync, copyFileSync, lstatSync, openSync, rmSync, symlinkSync, truncateSync, utimesSync } from 'node:fs';
import { text as readText } from 'node:stream/consumers';
import { compiler, execute, scratch, suite } from '../rig.mjs';
import { DOUBLE_WGSL, kernel } from './sources.mjs';
import { workspace } from './workspace.mjs';

const NOBODY = 65534;
const LARGE_WGSL = `const table = array(${Array.from({ length: 2000 }, (_, i) => i).join()}); fn at(i: u32) -> i32 { return table[i]; }`;
const hasControls = (text) => /[^\n\P{Cc}]/u.test(text);

await suite({
  'a failed input leaves its old output, and the others go on'() {
    const { run, read } = workspace({ 'a.wgsl': DOUBLE_WGSL, 'b.wgsl': 'fn f() {\n  let x = y;\n}', 'out/b.wgsl': 'old' });
    assert.match(run('minify b.wgsl a.wgsl -o out', 1).stderr, /^b\.wgsl:2:11: error: /);
    assert.equal(read('out/b.wgsl'), 'old');
    assert.match(read('out/a.wgsl'), /fn main/);
  },

  'a write that fails halfway leaves the old file'() {
    const { cwd, read, list } = workspace({ 'a.wgsl': LARGE_WGSL, 'out.wgsl': 'old' });
    const limited = 'ulimit -f 1; exec "$0" minify a.wgsl -o out.wgsl';
    const { status, stderr } = execute('sh', ['-c', limited, compiler], { cwd });
    assert.match(stderr, /cannot write `out.wgsl`: File too large/);
    assert.deepEqual([status, read('out.wgsl'), list()], [2, 'old', ['a.wgsl', 'out.wgsl']]);
  },

  'a replaced output keeps its permissions'() {
    const { run, read, path } = workspace({ 'a.wgsl': DOUBLE_WGSL, 'out.wgsl': 'old' });
    chmodSync(path('out.wgsl'), 0o640);
    run('minify a.wgsl -o out.wgsl');
    assert.match(read('out.wgsl'), /fn main/);
    assert.equal(lstatSync(path('out.wgsl')).mode & 0o777, 0o640);
  },

  'a depfile never takes the place of an output'() {
    const { run, read } = workspace({ 'a.wgsl': DOUBLE_WGSL, 'out/a.wgsl': 'old' });
    assert.match(run('build a.wgsl -o out --depfile ./out/../out/a.wgsl', 2).stderr, /is also one of the outputs/);
    assert.equal(read('out/a.wgsl'), 'old');
    assert.match(run('build a.wgsl -o new --depfile new/manifest.json', 2).stderr, /is also one of the outputs/);
    run('build a.wgsl -o out --depfile deps/a.wgsl');
    assert.match(read('deps/a.wgsl'), /^out\/a\.wgsl /);
  },

  'a file that ends in .WGSL is WGSL'() {
    const { run, read } = workspace({ 'A.WGSL': DOUBLE_WGSL });
    run('build A.WGSL -o out');
    assert.match(read('out/A.wgsl'), /fn main/);
  },

  'an output that is a link is written through'() {
    const { run, read, path } = workspace({ 'a.wgsl': DOUBLE_WGSL, real: 'old' });
    symlinkSync('real', path('link'));
    run('minify a.wgsl -o link');
    assert(lstatSync(path('link')).isSymbolicLink());
    assert.match(read('real'), /fn main/);
  },

  'so is a link to a file that is not there yet, which a failure does not make'() {
    const { run, read, path, list } = workspace({ 'a.wgsl': DOUBLE_WGSL, 'b.wgsl': DOUBLE_WGSL, 'out/b.wgsl/other': '' });
    const links = { 'out/a.wgsl': '../middle', middle: 'real', circle: 'circle', lost: 'gone/real' };
    for (const [name, target] of Object.entries(links)) symlinkSync(target, path(name));
    run('minify a.wgsl b.wgsl -o out', 2);
    assert(!list().includes('real'));
    run('minify a.wgsl -o out');
    assert.match(read('real'), /fn main/);
    for (const name of ['circle', 'lost']) assert.match(run(`minify a.wgsl -o ${name}`, 2).stderr, /^tercet: error: cannot write .*\n$/);
    assert(Object.keys(links).every((name) => lstatSync(path(name)).isSymbolicLink()));
  },

  'standard output that cannot be written is a failure'() {
    const { run, path } = workspace();
    const readOnly = openSync(path('a.ts'), 'r');
    assert.match(run('minify a.wgsl', 2, { stdio: ['ignore', readOnly, 'pipe'] }).stderr, /cannot write standard output/);
    closeSync(readOnly);
  },

  'file names are safe and distinct'() {
    const { run, list } = workspace({ '...wgsl': DOUBLE_WGSL, 'a b.wgsl': DOUBLE_WGSL, 'A_B.wgsl': DOUBLE_WGSL });
    run(['build', '...wgsl', 'a b.wgsl', 'A_B.wgsl', '-o', 'out']);
    assert.deepEqual(list('out'), ['A_B_2.wgsl', '_..wgsl', 'a_b.wgsl', 'manifest.json']);
  },

  "a root's name cannot lead out of the folder"() {
    const source = `${kernel('fill').replace('export ', '')}const root = await tgpu.init();
      export const all = { '../escaped': root.createComputePipeline({ compute: fill }).$name('../escaped') };`;
    const { run, list } = workspace({ 'a.ts': source });
    run('build a.ts -o out');
    assert.deepEqual([list(), list('out').length], [['a.ts', 'out'], 2]);
  },

  'host code never replaces a source'() {
    const { run, read } = workspace({ 'fill.js': kernel('fill') });
    assert.match(run('build fill.js --host js -o .', 2).stderr, /`.\/fill.js` is an input/);
    assert.equal(read('fill.js'), kernel('fill'));
  },

  'only a folder called node_modules holds packages'() {
    const { run } = workspace({ 'a.ts': "import './my_node_modules/b';", 'my_node_modules/b.ts': kernel('fill') });
    assert.match(run('build a.ts').stdout, /fn fill/);
  },

  'a file that is only mentioned is no source'() {
    const mentions = "import type { Inputs } from './out/fill.js'; // import { create } from './out/fill.js';";
    const { run, read } = workspace({ 'a.ts': kernel('fill', '1', mentions), 'b.ts': '', 'out/fill.js': '' });
    run('build b.ts a.ts --host js -o out --depfile deps.d');
    assert.match(read('deps.d'), /json: \\\n {2}b\.ts \\\n {2}a\.ts\n/);
  },

  'make understands the depfile'() {
    const { run, cwd, path } = workspace({
      'a.ts': kernel('fill', 'amount', "import { amount } from './odd $name#1';"),
      'odd $name#1.ts': 'export const amount = 2;',
      Makefile: 'out/fill.wgsl:\n\ttrue\ninclude deps.d\n',
    });
    run('build a.ts -o out --depfile deps.d');
    const isStale = () => execute('make', ['-q', 'out/fill.wgsl'], { cwd, env: { PATH: process.env.PATH } }).status;
    assert.equal(isStale(), 0);
    utimesSync(path('odd $name#1.ts'), new Date(), new Date(Date.now() + 60_000));
    assert.equal(isStale(), 1);

    // The same bytes again, which must still count as new.
    utimesSync(path('odd $name#1.ts'), 1, 1);
    utimesSync(path('out/fill.wgsl'), 0, 0);
    run('build a.ts -o out --depfile deps.d');
    assert.equal(isStale(), 0);
  },

  'no name in a depfile becomes a rule, a recipe or a variable'() {
    const names = ['a;touch ran', 'a\nran:\n\ttouch ran\n', 'a=b', 'a|b', 'a:b', '$(shell touch ran)', 'a%b', '[id]', 'a\'"`b'];
    const files = Object.fromEntries(names.map((name, i) => [`${name}.ts`, kernel(`fill${i}`)]));
    const { run, cwd, path, list } = workspace({ ...files, Makefile: 'out/fill0.wgsl:\n\ttrue\ninclude deps.d\n' });
    run(['build', ...Object.keys(files), '-o', 'out', '--depfile', 'deps.d']);
    const make = (...flags) => execute('make', [...flags, 'out/fill0.wgsl'], { cwd, env: { PATH: process.env.PATH } });
    for (const name of Object.keys(files)) {
      assert.deepEqual(make('-q'), { status: 0, stdout: '', stderr: '' });
      utimesSync(path(name), new Date(), new Date(Date.now() + 60_000));
      assert.deepEqual([make('-q').status, make().stdout], [1, 'true\n'], name);
      utimesSync(path(name), 0, 0);
    }
    assert(!list().includes('ran'));
  },

  'a write that fails leaves all the old files, so that they still belong together'() {
    const { cwd, read, list } = workspace({ 'a.wgsl': DOUBLE_WGSL, 'b.wgsl': LARGE_WGSL, 'out/a.wgsl': 'old' });
    const { status, stderr } = execute('sh', ['-c', 'ulimit -f 1; exec "$0" build a.wgsl b.wgsl -o out', compiler], { cwd });
    assert.equal(stderr, 'tercet: error: cannot write `out/b.wgsl`: File too large\n');
    assert.deepEqual([status, read('out/a.wgsl'), list('out')], [2, 'old', ['a.wgsl']]);
  },

  'a full disk gets one line'() {
    const { run } = workspace();
    assert.equal(run('minify a.wgsl -o /dev/full', 2).stderr, 'tercet: error: cannot write `/dev/full`: No space left on device\n');
  },

  'a folder in the place of an output gets one line'() {
    const { run, list } = workspace({ 'a.ts': kernel('fill'), 'out/manifest.json/other': '' });
    assert.equal(run('build a.ts -o out', 2).stderr, 'tercet: error: cannot write `out/manifest.json`: Is a directory\n');
    assert.deepEqual(list('out'), ['manifest.json']);
  },

  'a missing input or a folder gets one line, and nothing is written'() {
    const { run, list } = workspace({ 'a.wgsl': DOUBLE_WGSL, 'a.ts': kernel('fill'), 'folder/b': '' });
    for (const start of ['minify a.wgsl', 'build a.ts']) {
      assert.equal(run(`${start} gone -o out`, 2).stderr, 'tercet: error: cannot read `gone`: No such file or directory\n');
      assert.equal(run(`${start} folder -o out`, 2).stderr, 'tercet: error: cannot read `folder`: Is a directory\n');
    }
    assert(!list().includes('out'));
  },

  // Nothing is denied to the superuser, so a copy runs as another.
  'a folder that cannot be written, or a file that cannot be read, gets one line'() {
    const { cwd, path, read } = workspace({ 'a.wgsl': DOUBLE_WGSL, 'b.wgsl': DOUBLE_WGSL, 'c.wgsl': '', 'out/a.wgsl': 'old', 'd.ts': "import './c.wgsl?raw';" });
    copyFileSync(compiler, path('tercet'));
    for (const [name, mode] of [[scratch, 0o755], [cwd, 0o755], [path('out'), 0o555], [path('c.wgsl'), 0]]) chmodSync(name, mode);
    const minify = (line) => execute('./tercet', ['minify', ...line.split(' ')], { cwd, uid: process.getuid() || NOBODY });
    const refusal = (what) => ({ status: 2, stdout: '', stderr: `tercet: error: cannot ${what}: Permission denied\n` });
    const outcomes = ['a.wgsl b.wgsl -o out', 'a.wgsl -o out/new/deep/', 'c.wgsl'].map(minify);
    chmodSync(path('out'), 0o755);
    assert.deepEqual(outcomes, ['write `out/a.wgsl`', 'write `out/new/deep/a.wgsl`', 'read `c.wgsl`'].map(refusal));
    assert.equal(read('out/a.wgsl'), 'old');
    const { stderr } = execute('./tercet', ['check', 'd.ts'], { cwd, uid: process.getuid() || NOBODY });
    assert.match(stderr, /^tercet: warning: cannot read `c.wgsl`: Permission denied\n/);
  },

  async 'a closed pipe gets one line'() {
    const child = spawn(compiler, ['minify', '-'], { timeout: 60_000 });
    child.stdout.destroy();
    await once(child.stdout, 'close');
    child.stdin.end(LARGE_WGSL);
    const [stderr, [status]] = await Promise.all([readText(child.stderr), once(child, 'exit')]);
    assert.deepEqual([status, stderr], [2, 'tercet: error: cannot write standard output: Broken pipe\n']);
  },

  'an input may be a pipe, but an import may not'() {
    const { cwd, run } = workspace({ 'a.ts': kernel('first'), 'b.ts': kernel('second', '2', "import './endless';") });
    execute('mkfifo', ['endless.ts'], { cwd });
    const piped = execute('bash', ['-c', '"$0" build <(cat a.ts) b.ts', compiler], { cwd });
    assert.equal(piped.stdout, run('build a.ts b.ts').stdout);
  },

  'a file past the size limit is an error at its start'() {
    const { run, path } = workspace({ 'a.ts': kernel('fill', '1', "import './large';"), 'large.ts': '', 'large.wgsl': '' });
    for (const [line, name] of [['build a.ts', 'large.ts'], ['minify large.wgsl', 'large.wgsl']]) {
      truncateSync(path(name), 2 ** 32 + 1); // it has no blocks on the disk
      assert.match(run(line, 1).stderr, new RegExp(`^${name}:1:1: error: this file is larger than 64 MB\n`));
      rmSync(path(name));
    }
  },

  'two roots of one name get a file each'() {
    const { run, read } = workspace({ 'a.ts': kernel('fill', '1.5'), 'b.ts': kernel('fill', '2.5'), 'c.ts': kernel('Fill', '3.5') });
    run('build a.ts b.ts c.ts -o out');
    const { programs } = JSON.parse(read('out/manifest.json'));
    assert.deepEqual(programs.map(({ name, files }) => [name, ...files, read(`out/${files[0]}`).match(/\d\.5/)[0]]),
      [['fill', 'fill.wgsl', '1.5'], ['fill_2', 'fill_2.wgsl', '2.5'], ['Fill', 'Fill_3.wgsl', '3.5']]);
  },

  'no path, name or line of the source can steer the terminal'() {
    const odd = '\u001b[2J\u009b\r\nerror: forged';
    const source = `${kernel('fill').replace('export ', '').replace('layout.$', '/* \u001b[2J\u009b */ $&')}const root = await tgpu.init();
      export const all = { ${JSON.stringify(odd)}: root.createComputePipeline({ compute: fill }) };`;
    const { run } = workspace({ [`${odd}.ts`]: source, [`${odd}.wgsl`]: DOUBLE_WGSL, [`bad${odd}.ts`]: `let \u001b[2J` });
    run(['minify', `${odd}.wgsl`, '--map', '-o', 'a.wgsl']);
    const runs = [
      run(['build', odd], 2), run(['build', `--${odd}`], 2), run(['minify', `${odd}.wgsl`, '-o', `a.wgsl/${odd}`], 2),
      run(['build', `bad${odd}.ts`], 1), run(['build', `${odd}.ts`, '--entry', `x${odd}`], 1),
      run(['build', `${odd}.ts`, `${odd}.wgsl`]), run(['explain', `${odd}.ts`]), run(['unmap', 'a.wgsl.map', `:1:20 ${odd}`]),
    ];
    for (const [i, { stdout, stderr }] of runs.entries())
      assert(!hasControls(stdout + stderr) && !/^error: forged/m.test(stdout + stderr), `${i}: ${JSON.stringify(stdout + stderr)}`);
  },

  'compiling runs none of the source'() {
    const effects = `import { writeFileSync } from 'node:fs';
      writeFileSync('ran', '');
      const amount = (writeFileSync('ran', ''), eval("require('fs').writeFileSync('ran', '')"), 2);`;
    const { run, list } = workspace({ 'a.ts': kernel('fill', 'amount', effects) });
    assert.match(run('build a.ts').stdout, /= 2/);
    assert.deepEqual(list(), ['a.ts']);
  },
});
