// Imports lead where Node says, given a bundler's conditions, and nowhere if it refuses them. resolve.test.mjs has what
// bundlers add to Node's rules.
import assert from 'node:assert/strict';
import { realpathSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { execute, project, tally } from '../rig.mjs';
import { syntax } from './tool.mjs';

const FILES = ['index.js', 'a.js', 'b.js', 'c d.js', '*.js', '.js', 'x/a.js', 'x/y/a.js', 'node_modules/inner/index.js'];

// A package's `exports`, and the subpaths to ask it for. Each package has all of FILES.
const PACKAGES = {
  string: ['./a.js', '', '/a.js', '/'],
  null: [null, '', '/b.js'],
  empty: [{}, ''],
  conditions: [{ types: './b.js', require: './b.js', import: { worker: './b.js' }, browser: './a.js', default: './b.js' }, ''],
  forbidden: [{ import: null, default: './a.js' }, ''],
  mixed: [{ '.': './a.js', import: './b.js' }, ''],
  'mixed-the-other-way': [{ import: './b.js', '.': './a.js' }, ''],
  fallbacks: [{ '.': ['std:a', '../string/a.js', 7, null, { worker: './b.js' }, './a.js'], './none': { import: [], default: './a.js' } }, '', '/none'],
  'bad-targets': [
    { './bare': 'a.js', './up': '../string/a.js', './dots': './x/../a.js', './dot': './x/./a.js', './in': './node_modules/inner/index.js' },
    '/bare', '/up', '/dots', '/dot', '/in',
  ],
  patterns: [
    { './*': './*', './x/*': './b.js', './x/*.js': './x/*.js', './x/y/*': null, './twice/*/*': './a.js', './star': './*.js', './e*': './*.js' },
    '/a.js', '/x/a', '/x/a.js', '/x/y/a.js', '/twice/a/*', '/star', '/ea', '/e', '/x/../a.js', '/node_modules/inner/index.js',
  ],
  encoded: [
    { '.': './c%20d.js', './slash': './x%2Fa.js', './up': './%2e%2E/string/a.js', './in': './%6eode_modules/inner/index.js', './any/*': './*' },
    '', '/slash', '/up', '/in', '/any/x/.%2e/a.js', '/any/%61.js',
  ],
  '@scope/name': [{ './b': './b.js' }, '/b', ''],
  app: [{ './hidden': './a.js' }],
};

const files = {
  'package.json': JSON.stringify({
    name: 'app',
    exports: { './own': './src/own.js' },
    imports: { '#a': './src/own.js', '#p/*': 'patterns/*', '#own': 'app/own', '#up': '../a.js', '#url': 'file:///a.js', '#': './src/own.js',
      '#when': { worker: './none.js', import: './src/own.js' } },
  }),
  'src/own.js': '',
  'src/c d.js': '',
  'node_modules/twice/package.json': '{ "exports": { ".": "./a.js", ".": "./b.js" } }',
  'node_modules/twice/b.js': '',
  'node_modules/twice/a.js': '',
  'node_modules/@scope/index.js': '',
  'node_modules/#missing/index.js': '',
  'node_modules/.hidden/index.js': '',
  'node_modules/loose/main.mjs': '',
};
for (const [name, [exports]] of Object.entries(PACKAGES)) {
  files[`node_modules/${name}/package.json`] = JSON.stringify({ name, exports });
  for (const file of FILES) files[`node_modules/${name}/${file}`] = '';
}
const folder = realpathSync(project(files));

const IMPORTS = {
  'src/main.mjs': [
    ...Object.entries(PACKAGES).flatMap(([name, [, ...subpaths]]) => subpaths.map((subpath) => name + subpath)),
    'app/own', 'app/hidden', '#a', '#p/a.js', '#own', '#up', '#url', '#', '#when', '#missing', 'twice', '@scope', '.hidden',
    './c%20d.js', './c d.js', '..%2Fsrc/own.js', 'node:fs', join(folder, 'src/own.js'), pathToFileURL(join(folder, 'src/c d.js')).href,
  ],
  // A file with no package.json of its own is not part of the app's package.
  'node_modules/loose/main.mjs': ['#a', 'app/own', 'app/hidden', 'string'],
};

const ASK_NODE = `import { realpathSync, statSync } from 'node:fs';
  function find(specifier) {
    try {
      const url = new URL(import.meta.resolve(specifier));
      return statSync(url).isFile() ? realpathSync(url) : 'none';
    } catch {
      return 'none';
    }
  }
  console.log(JSON.stringify(process.argv.slice(2).map(find)));`;

const answers = new Map();
for (const [importer, specifiers] of Object.entries(IMPORTS)) {
  writeFileSync(join(folder, importer), ASK_NODE);
  const conditions = ['browser', 'module', 'production'].map((name) => `--conditions=${name}`);
  const nodes = JSON.parse(execute(process.execPath, [...conditions, importer, ...specifiers], { cwd: folder }).stdout);
  const importers = specifiers.map((specifier, i) => {
    writeFileSync(join(folder, `${importer}.${i}.js`), `import ${JSON.stringify(specifier)};`);
    return `${importer}.${i}.js`;
  });
  syntax('imports', importers, folder).forEach((line, i) => {
    const ours = line === 'none' ? line : resolve(folder, line.replace('(package)', ''));
    answers.set(`${specifiers[i]} from ${importer}`, [ours, nodes[i]]);
  });
}

await tally([...answers.keys()], (name) => {
  const [ours, nodes] = answers.get(name);
  assert.equal(ours, nodes, `${ours}, but Node says ${nodes}`);
});
