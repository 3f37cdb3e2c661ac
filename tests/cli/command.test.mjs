// The command: usage, exit statuses, and what goes where.
import assert from 'node:assert/strict';
import { mkdirSync, readFileSync } from 'node:fs';
import { compiler, execute, suite } from '../rig.mjs';
import { DOUBLE_WGSL, kernel } from './sources.mjs';
import { workspace } from './workspace.mjs';

const WRONG_USAGE = {
  'biuld a.ts': /no command `biuld`\nhelp: did you mean `build`/,
  'build a.ts --minfy': /no option `--minfy`\nhelp: did you mean `--minify`/,
  'build a.ts --output=x': /did you mean `-o`/,
  'build a.ts --jobs 2': /did you mean `-j`/,
  '-v': /did you mean `--version`/,
  'a.ts': /a command such as `build` or `minify` must come before `a.ts`/,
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

  'a script given to `minify` is pointed to `build`'() {
    assert.match(workspace().run('minify a.ts', 1).stderr, /^a\.ts:\d+:\d+: error: [^]*^help: .*`build --minify`/m);
  },

  'standard input is read like a file'() {
    const { run, read } = workspace();
    assert.equal(run('minify -', 0, { input: DOUBLE_WGSL }).stdout, run('minify a.wgsl').stdout);
    assert.equal(run('build -', 0, { input: kernel('fill') }).stdout, run('build a.ts').stdout);
    run('minify - -o out/', 0, { input: DOUBLE_WGSL });
    assert.equal(read('out/stdin.wgsl'), run('minify a.wgsl').stdout);
  },

  'standard input imports from the working folder and the packages above it'() {
    const { run, path } = workspace({ 'node_modules/far/index.js': 'export const far = 2;', 'app/near.ts': 'export const near = 0.5;' });
    const input = kernel('fill', 'far + near', "import { far } from 'far'; import { near } from './near';");
    assert.match(run('build -', 0, { input, cwd: path('app') }).stdout, /= 2\.5/);
  },

  // The first input takes its time to come.
  'a long run shows its progress on a terminal, and then clears it'() {
    const { cwd } = workspace();
    const command = `'${compiler}' minify -j 1 <(sleep 0.6; cat a.wgsl) a.wgsl -o out`;
    const env = { ...process.env, SHELL: '/bin/bash', TERM: 'xterm' };
    const onTerminal = execute('script', ['-qec', command, '/dev/null'], { cwd, env });
    assert(onTerminal.stdout.startsWith('\rtercet: minifying, 1 of 2 done'), onTerminal.stdout);
    assert(onTerminal.stdout.endsWith('\r\u001b[K') && !onTerminal.stdout.includes('\n'));
    assert.deepEqual(execute('bash', ['-c', command], { cwd, env }), { status: 0, stdout: '', stderr: '' });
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
});
