// `--watch` rebuilds the roots that a change reaches, and no others, to what a fresh build gives.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { renameSync, rmSync, statSync, symlinkSync, utimesSync, writeFileSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { compiler, suite, tercet } from '../rig.mjs';
import { DOUBLE_WGSL, kernel } from './sources.mjs';
import { workspace } from './workspace.mjs';

/** Replaces a file in one step, with a text or with what a function makes at a path. Null removes it. */
function replace(file, content) {
  if (content === null) return rmSync(file);
  if (typeof content === 'string') writeFileSync(`${file}.draft`, content);
  else content(`${file}.draft`);
  renameSync(`${file}.draft`, file);
}

const linkTo = (target) => (path) => symlinkSync(target, path);

/** Each step is a file, its new content, the roots that are then rebuilt, and how the round ends. */
async function watch(line, files, steps, { prepare, change = replace } = {}) {
  const { cwd, path, read, list } = workspace(files);
  prepare?.(path);
  const child = spawn(compiler, [...line.split(' '), '-o', 'out', '--watch'], { cwd, timeout: 60_000 });
  const lines = createInterface({ input: child.stderr })[Symbol.asyncIterator]();
  async function nextRound() {
    let rebuilt = '';
    for (let next; !(next = await lines.next()).done;) {
      rebuilt = next.value.match(/^tercet: rebuilt (.*)/)?.[1] ?? rebuilt;
      const outcome = next.value.match(/^tercet: (\w+); watching/)?.[1];
      if (outcome) return [rebuilt, outcome];
    }
    assert.fail('it has stopped watching');
  }
  const shaders = () => list('out').filter((name) => name.endsWith('.wgsl'));
  const stamps = () => new Map(shaders().map((name) => [name, statSync(path(`out/${name}`), { bigint: true }).mtimeNs]));
  try {
    await nextRound();
    for (const [file, text, rebuilt, outcome = 'done'] of steps) {
      const before = stamps();
      change(path(file), text);
      const round = await nextRound();
      assert.deepEqual(round, [rebuilt, outcome], `after ${file} became ${JSON.stringify(text)}: ${round}`);
      for (const [name, stamp] of stamps())
        assert(stamp === before.get(name) || rebuilt.split(', ').includes(name.replace('.wgsl', '')), `${name} was written`);
      rmSync(path('fresh'), { recursive: true, force: true });
      if (tercet([...line.split(' '), '-o', 'fresh'], { cwd }).status === 2) continue;
      for (const name of list('fresh')) assert.equal(read(`out/${name}`), read(`fresh/${name}`), `${name} is stale`);
    }
  } finally {
    if (child.kill()) await once(child, 'exit');
  }
}

const using = (name, module) => kernel(name, 'settings.level', `import { settings } from './${module}';`);
const settings = (level) => `export const settings = { level: ${level} };`;
const TWICE = "export const twice = (x: number) => { 'use gpu'; if (x > 1) return x * x; return x + x; };";

await suite({
  'roots of one project': () => watch('build main.ts', {
    'main.ts': "import './a'; import './b';", 'a.ts': using('a', 'one'), 'b.ts': using('b', 'two'), 'one.ts': settings(1), 'two.ts': settings(2),
  }, [
    ['one.ts', settings(3), 'a'],
    ['two.ts', `// a comment\n${settings(2)}`, ''],
    ['b.ts', using('b', 'two').replace('[1]', '[8]'), 'b'],
    ['b.ts', using('b', 'two').replace('[1]', '[8]').replace('} });', '} }).$idx(2);'), 'b'],
    ['main.ts', "import './a'; import './b'; import { settings } from './one'; onclick = () => settings.level++;", 'a'],
    ['a.ts', `\n${using('a', 'one')}`, 'a'],
  ]),

  'roots of one project, with maps': () => watch('build main.ts --map --minify', {
    'main.ts': "import './a'; import './b';", 'a.ts': kernel('a', 'twice(layout.$.result)', "import { twice } from './one';"),
    'b.ts': using('b', 'two'), 'one.ts': TWICE, 'two.ts': settings(2),
  }, [
    ['one.ts', `\n${TWICE}`, 'a'],
    ['one.ts', ` ${TWICE}`, 'a'],
    ['two.ts', settings(3), 'b'],
    ['main.ts', "// moves every other file\nimport './a'; import './b';", ''],
  ]),

  'inputs that share nothing': () => watch('build a.ts b.ts c.wgsl --host js --map', {
    'a.ts': using('a', 'one'), 'b.ts': using('b', 'two'), 'c.wgsl': DOUBLE_WGSL, 'one.ts': settings(1),
  }, [
    ['two.ts', settings(2), 'b'],
    ['c.wgsl', DOUBLE_WGSL.replace('2u', '3u'), 'c'],
    ['one.ts', 'export const', '', 'failed'],
    ['one.ts', settings(4), 'a'],
    ['a.ts', null, '', 'failed'],
    ['a.ts', using('b', 'one'), 'c, b, b_2'],
    ['a.ts', using('a', 'one'), 'a, b'],
    ['c.wgsl', null, '', 'failed'],
    ['two.ts', settings(5), '', 'failed'],
    ['c.wgsl', DOUBLE_WGSL, 'c, a, b'],
  ]),

  'a link to a file that is also imported by its own name': () => watch('build a.ts', {
    'a.ts': `import './one'; ${using('a', 'chosen')}`, 'one.ts': settings(1), 'two.ts': settings(2),
  }, [['chosen.ts', linkTo('two.ts'), 'a']], { prepare: (path) => symlinkSync('one.ts', path('chosen.ts')) }),

  'a change that keeps the size and the date': () => watch('build a.ts', { 'a.ts': using('a', 'one'), 'one.ts': settings(1) }, [
    ['one.ts', settings(2), 'a'],
  ], {
    prepare: (path) => utimesSync(path('one.ts'), 1, 1),
    change(file, text) {
      writeFileSync(file, text, { flag: 'r+' });
      utimesSync(file, 1, 1);
    },
  }),

  'files to minify': () => watch('minify a.wgsl b.wgsl', { 'a.wgsl': DOUBLE_WGSL, 'b.wgsl': DOUBLE_WGSL }, [
    ['b.wgsl', DOUBLE_WGSL.replace('2u', '3u'), 'b'],
    ['a.wgsl', 'fn', '', 'failed'],
    ['b.wgsl', DOUBLE_WGSL, 'b', 'failed'],
    ['a.wgsl', DOUBLE_WGSL.replace('2u', '5u'), 'a'],
  ]),
});
