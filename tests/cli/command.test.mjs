// The command: usage, exit statuses, what goes where, and the care that it takes of files.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, existsSync, lstatSync, mkdirSync, openSync, readdirSync, readFileSync, symlinkSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { compiler, execute, project, suite, tercet } from '../rig.mjs';
import { DOUBLE_WGSL, kernel } from './sources.mjs';

/** A folder with these files, and ways to run the command in it and to look at it. */
function workspace(files = { 'a.wgsl': DOUBLE_WGSL, 'a.ts': kernel('fill') }) {
  const cwd = project(files);
  const run = (line, expected = 0, options = {}) => {
    const result = tercet(Array.isArray(line) ? line : line.split(' '), { cwd, ...options });
    assert.equal(result.status, expected, `\`${line}\` ended with ${result.status}: ${result.stderr}`);
    return result;
  };
  const path = (name) => join(cwd, name);
  return { cwd, run, path, read: (name) => readFileSync(path(name), 'utf8'), list: (name = '.') => readdirSync(path(name)).sort() };
}

const WRONG_USAGE = {
  'biuld a.ts': /no command `biuld`\nhelp: did you mean `build`/,
  'build a.ts --minfy': /no option `--minfy`\nhelp: did you mean `--minify`/,
  'build a.ts --output=x': /did you mean `-o`/,
  'build a.ts --zzz': /no option `--zzz`\nhelp: `tercet --help`/,
  build: /`build` needs a file/,
  'build a.ts --entry': /`--entry` needs a value/,
  'build a.ts --entry --minify': /`--entry` needs a value/,
  'build a.ts --entry a --entry b': /only once/,
  'build a.ts --minify=no': /takes no value/,
  'build a.ts --target hlsl': /takes wgsl\|glsl-es\|glsl, not `hlsl`/,
  'build a.ts -j 0': /number of threads/,
  'build a.ts --host js': /`--host` writes files, so it needs `-o`/,
  'build a.ts --dump-ir=nonsense': /no pass named `nonsense`/,
  'build missing.ts': /cannot read `missing.ts`: No such file/,
  'build .': /cannot read `.`: Is a directory/,
  'minify a.wgsl --host js': /`minify` does not take `--host`/,
  'minify a.wgsl --map': /needs `-o`/,
  'minify - -': /only once/,
  'minify - --watch': /cannot be watched/,
  'minify a.wgsl ./a.wgsl -o out': /the same file/,
  'minify a.wgsl -o a.wgsl': /is an input/,
  'minify a.wgsl -o a.ts/x.wgsl': /cannot write `a.ts\/x.wgsl`: Not a directory/,
  'explain a.ts a.ts': /takes one file/,
};

const refusals = Object.entries(WRONG_USAGE).map(([line, message]) => [`refuses ${line}`, () => {
  const { run, list, read } = workspace();
  const { stdout, stderr } = run(line, 2, { input: '' });
  assert.match(stderr, message);
  assert.deepEqual([stdout, list(), read('a.wgsl')], ['', ['a.ts', 'a.wgsl'], DOUBLE_WGSL]);
}]);

await suite({
  ...Object.fromEntries(refusals),

  'help names every flag that the manual does'() {
    const help = workspace().run('--help').stdout;
    const flags = (text) => [...new Set(text.match(/(?<=^ {2}|^\| `)-[\w-]+/gm))].sort();
    assert.deepEqual(flags(help), flags(readFileSync('docs/command.md', 'utf8')));
  },

  "the version is the package's"() {
    assert.equal(workspace().run('--version').stdout, `tercet ${JSON.parse(readFileSync('package.json')).version}\n`);
  },

  'standard input is read like a file'() {
    const { run, read } = workspace();
    assert.equal(run('minify -', 0, { input: DOUBLE_WGSL }).stdout, run('minify a.wgsl').stdout);
    assert.equal(run('build -', 0, { input: kernel('fill') }).stdout, run('build a.ts').stdout);
    run('minify - -o out/', 0, { input: DOUBLE_WGSL });
    assert.equal(read('out/stdin.wgsl'), run('minify a.wgsl').stdout);
  },

  'a file may look like a flag after --'() {
    assert.match(workspace({ '-a.wgsl': DOUBLE_WGSL }).run('minify -- -a.wgsl').stdout, /fn main/);
  },

  'minify writes a file or fills a folder'() {
    const { run, read, list, path } = workspace({ 'a.wgsl': DOUBLE_WGSL, 'more/b.txt': DOUBLE_WGSL });
    const code = run('minify a.wgsl').stdout;
    mkdirSync(path('there'));
    for (const line of ['a.wgsl -o new/deep/x.wgsl', 'a.wgsl -othere', 'a.wgsl more/b.txt -o both']) run(`minify ${line}`);
    for (const file of ['new/deep/x.wgsl', 'there/a.wgsl', 'both/a.wgsl', 'both/b.txt']) assert.equal(read(file), code);
    assert.deepEqual(list('both'), ['a.wgsl', 'b.txt']);
  },

  'a failed input leaves its old output, and the others go on'() {
    const { run, read } = workspace({ 'a.wgsl': DOUBLE_WGSL, 'b.wgsl': 'fn f() {\n  let x = y;\n}', 'out/b.wgsl': 'old' });
    assert.match(run('minify b.wgsl a.wgsl -o out', 1).stderr, /^b\.wgsl:2:11: error: /);
    assert.equal(read('out/b.wgsl'), 'old');
    assert.match(read('out/a.wgsl'), /fn main/);
  },

  'a write that fails halfway leaves the old file'() {
    const table = `const table = array(${Array.from({ length: 2000 }, (_, i) => i).join()}); fn at(i: u32) -> i32 { return table[i]; }`;
    const { cwd, read, list } = workspace({ 'a.wgsl': table, 'out.wgsl': 'old' });
    const limited = 'trap "" XFSZ; ulimit -f 1; exec "$0" minify a.wgsl -o out.wgsl';
    const { status, stderr } = execute('sh', ['-c', limited, compiler], { cwd });
    assert.match(stderr, /cannot write `out.wgsl`: File too large/);
    assert.deepEqual([status, read('out.wgsl'), list()], [2, 'old', ['a.wgsl', 'out.wgsl']]);
  },

  'an output that is a link is written through'() {
    const { run, read, path } = workspace({ 'a.wgsl': DOUBLE_WGSL, real: 'old' });
    symlinkSync('real', path('link'));
    run('minify a.wgsl -o link');
    assert(lstatSync(path('link')).isSymbolicLink());
    assert.match(read('real'), /fn main/);
  },

  'standard output that cannot be written is a failure'() {
    const { run, path } = workspace();
    const readOnly = openSync(path('a.ts'), 'r');
    assert.match(run('minify a.wgsl', 2, { stdio: ['ignore', readOnly, 'pipe'] }).stderr, /cannot write standard output/);
    closeSync(readOnly);
  },

  'the output is the same at every -j'() {
    const files = Object.fromEntries(Array.from({ length: 24 }, (_, i) =>
      [`s${i}.wgsl`, i % 5 ? DOUBLE_WGSL.replace('2u', `${i + 2}u`) : `fn f() { missing${i}(); }`]));
    const { run } = workspace(files);
    const [one, many] = ['1', '8'].map((threads) => run(['minify', ...Object.keys(files), '-j', threads], 1));
    assert.deepEqual(many, one);
    assert.equal(one.stdout.match(/^\/\/ s\d+\.wgsl$/gm).length, 19);
  },

  'a failed root does not stop the others'() {
    const { run, list } = workspace({ 'a.ts': kernel('good'), 'b.ts': kernel('bad', "'text'") });
    const { stdout, stderr } = run('build b.ts a.ts -o out --json', 1);
    assert.deepEqual(JSON.parse(stdout).programs.map(({ name }) => name), ['good']);
    assert.deepEqual(list('out'), ['good.wgsl', 'manifest.json']);
    assert.match(stderr, /^b\.ts:6:\d+: error: /);
    assert(!stderr.includes('\u001b'), 'colours went to a pipe');
  },

  'several programs get a heading each, and one gets none'() {
    const { run } = workspace({ 'a.ts': kernel('first'), 'b.ts': kernel('second') });
    assert.match(run('build a.ts b.ts --minify').stdout, /^\/\/ first\.wgsl\n@.*\n\n\/\/ second\.wgsl\n@.*\n$/);
    assert.match(run('build a.ts b.ts --minify --entry second').stdout, /^@.*}$/);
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

  'diagnostics are capped, but not in JSON'() {
    const files = Object.fromEntries(Array.from({ length: 60 }, (_, i) => [`s${i}.wgsl`, 'fn']));
    const { stdout, stderr } = workspace(files).run(['check', '--json', ...Object.keys(files)], 1);
    assert.equal(stderr.match(/: error: /g).length, 50);
    assert.match(stderr, /only the first 50 of 60 errors are shown\n$/);
    assert.equal(JSON.parse(stdout).diagnostics.length, 60);
  },

  'a mistake that two roots share is reported once'() {
    const use = (name) => kernel(name, 'broken()', "import { broken } from './broken';");
    const { run } = workspace({ 'a.ts': use('a'), 'b.ts': use('b'), 'broken.ts': "export function broken() { 'use gpu'; return missing; }" });
    assert.equal(run('check a.ts b.ts', 1).stderr.match(/: error: /g).length, 1);
  },

  'check writes nothing, and nothing to compile is a warning'() {
    const { run } = workspace({ 'a.ts': kernel('fill'), 'empty.ts': '' });
    assert.deepEqual(run('check a.ts'), { status: 0, stdout: '', stderr: '' });
    assert.match(run('build empty.ts').stderr, /^warning: there is nothing to compile/);
    assert.match(run('build a.ts --entry other', 1).stderr, /error: .*`other`/);
  },

  'keep holds functions, variables and structs'() {
    const { run } = workspace({ 'a.wgsl': `${DOUBLE_WGSL}struct Unused { field: f32 }`, 'b.wgsl': 'fn f() {}' });
    const { stdout, stderr } = run('minify a.wgsl b.wgsl --keep doubled --keep=counters --keep Unused --keep typo');
    for (const text of ['fn doubled(', 'counters:', 'struct Unused{field:']) assert(stdout.includes(text), `no ${text} in ${stdout}`);
    assert(!stdout.includes('Counters'));
    assert.equal(stderr, 'warning: there is no definition named `typo` to keep\n');
  },

  'the IR can be dumped'() {
    const { stdout } = workspace().run('build a.wgsl --dump-ir=read');
    assert.match(stdout, /multiply/i);
    assert.doesNotMatch(stdout, /@compute @workgroup_size\(1\)\nfn/);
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
  },

  async 'watch follows imports, even those that are not there yet'() {
    const { cwd, path, read } = workspace({ 'a.ts': kernel('fill', 'amount', "import { amount } from './amount';") });
    const child = spawn(compiler, ['build', 'a.ts', '-o', 'out', '--watch'], { cwd, timeout: 60_000 });
    const lines = createInterface({ input: child.stderr })[Symbol.asyncIterator]();
    async function waitFor(outcome, isRight) {
      for (let line; !(line = await lines.next()).done;) if (line.value.includes(`${outcome}; watching`) && isRight()) return;
      assert.fail(`it ended before a round had ${outcome}`);
    }
    try {
      await waitFor('failed', () => !existsSync(path('out/fill.wgsl')));
      for (const amount of ['12.5', '1234.5']) {
        writeFileSync(path('amount.ts'), `export const amount = ${amount};`);
        await waitFor('done', () => read('out/fill.wgsl').includes(amount));
      }
    } finally {
      if (child.kill()) await once(child, 'exit');
    }
  },
});
