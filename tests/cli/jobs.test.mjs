// Threads change no byte, and inputs that are read apart give what they would together.
import assert from 'node:assert/strict';
import { readdirSync, symlinkSync } from 'node:fs';
import { project, suite, tercet } from '../rig.mjs';
import { DOUBLE_WGSL, kernel, MANY_INPUTS } from './sources.mjs';
import { workspace } from './workspace.mjs';

const pipeline = (name, value) => `${kernel('body', value).replace('export ', '')}
  export const ${name} = (await tgpu.init()).createComputePipeline({ compute: body });`;

/** What the first program reads from the host when `writer` is an input too. */
function hostInputs(declaration, writer, others = {}, links = {}) {
  const { run, path } = workspace({ 'a.ts': kernel('fill', 'settings.level', declaration), 'b.ts': writer, ...others });
  for (const [name, target] of Object.entries(links)) symlinkSync(target, path(name));
  const inputsOf = (files) => JSON.parse(run(`build ${files} --json`).stdout).programs[0].overrides.map(({ name }) => name);
  assert.deepEqual([inputsOf('a.ts'), inputsOf('a.ts b.ts')], [[], ['settings.level']]);
}

const SETTINGS = 'export const settings = { level: 0.5 };';

await suite({
  'minify is the same at every -j'() {
    const files = Object.fromEntries(Array.from({ length: 24 }, (_, i) =>
      [`s${i}.wgsl`, i % 5 ? DOUBLE_WGSL.replace('2u', `${i + 2}u`) : `fn f() { missing${i}(); }`]));
    const { run } = workspace(files);
    const [one, many] = ['1', '8'].map((threads) => run(['minify', ...Object.keys(files), '-j', threads], 1));
    assert.deepEqual(many, one);
    assert.equal(one.stdout.match(/^\/\/ s\d+\.wgsl$/gm).length, 19);
  },

  'build is the same at every -j'() {
    const [one, many] = ['1', '8'].map((threads) => {
      const folder = project({});
      const outcome = tercet(['build', ...MANY_INPUTS, '--minify', '--host', 'js', '--map', '--json', '-j', threads, '-o', folder]);
      return { ...outcome, files: readdirSync(folder).sort() };
    });
    assert.deepEqual(many, one);
    assert(one.status === 0 && JSON.parse(one.stdout).programs.length > MANY_INPUTS.length, one.stderr);
  },

  // There are more inputs than jobs, and an import that they share makes them one group.
  'roots have the order and the names that they have in one project'() {
    const sources = Array.from({ length: 70 }, (_, i) => [
      kernel('fill', `${i}.5`), pipeline('fill', `${i}.5`), `import './deep${i}';`, kernel('fill', "'wrong'"), pipeline('fill_2', `${i}.5`),
    ][i % 5]);
    const [apart, together] = ['', "import './shared';"].map((line) => {
      const inputs = Object.fromEntries(sources.map((source, i) => [`s${i}.ts`, source + line]));
      const imported = Object.fromEntries(sources.map((_, i) => [`deep${i}.ts`, pipeline('fill', `${i}.25`)]));
      const { run } = workspace({ ...inputs, ...imported, 'shared.ts': '', 'fill.wgsl': DOUBLE_WGSL });
      return JSON.parse(run(['build', ...Object.keys(inputs), 'fill.wgsl', '--json'], 1).stdout);
    });
    assert.deepEqual(apart, together);
    assert.equal(apart.programs.length, 57);
  },

  'an input may write to a module that another imports'() {
    for (const line of ["import { settings } from /* from */ './settings';", 'const { settings } = await import(`./settings`);', "import{settings}from'./other'",
      "import all = require('./settings'); const { settings } = all;", "const { settings } = await import.defer('./settings');"])
      hostInputs("import { settings } from './settings';", `${line}\nonclick = () => settings.level++;`,
        { 'settings.ts': SETTINGS, 'other.ts': "export * from './settings';" });
  },

  "an input may write to a package's object"() {
    hostInputs("import { settings } from 'inner';", "import { settings } from 'outer'; onclick = () => settings.level++;",
      { 'node_modules/inner/index.js': SETTINGS, 'node_modules/outer/index.js': "export * from 'inner';" });
  },

  "an input may write to a workspace's package, which it reaches by path"() {
    hostInputs("import { settings } from 'common';", "import { settings } from './common/settings'; onclick = () => settings.level++;",
      { 'common/index.ts': "export * from './settings';", 'common/settings.ts': SETTINGS, 'node_modules/.keep': '' }, { 'node_modules/common': '../common' });
  },

  'an input may write to what another has handed to the page'() {
    hostInputs(`${SETTINGS} window.settings = settings;`, 'onclick = () => window.settings.level++;');
    hostInputs(`${SETTINGS} class App { find() { return settings; } } window.app = new App();`, 'window.app.find().level++;');
    hostInputs(`${SETTINGS} window.stop = () => { throw settings; };`, 'try { stop(); } catch (thrown) { thrown.level++; }');
  },

  'an input may call what another has handed to the page'() {
    const maker = `import { d, tgpu } from 'typegpu';
      const root = await tgpu.init(), result = root.createMutable(d.f32);
      function make(level) { return root.createGuardedComputePipeline(() => { 'use gpu'; result.$ = level; }); }
      make(1);
      globalThis.make = make;`;
    const { run } = workspace({ 'a.ts': maker, 'b.ts': 'globalThis.make(7);' });
    assert.equal(JSON.parse(run('build a.ts b.ts --json').stdout).programs.length, 2);
  },
});
