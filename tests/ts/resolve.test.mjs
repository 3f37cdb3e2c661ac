// Where imports lead. A case is its files, of which the first is opened, and what `syntax imports` prints.
import assert from 'node:assert/strict';
import { mkdirSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { project, tally } from '../rig.mjs';
import { syntax } from './tool.mjs';

const importing = (...specifiers) => specifiers.map((specifier) => `import '${specifier}';`).join('');
const empty = (...paths) => Object.fromEntries(paths.map((path) => [path, '']));
const json = JSON.stringify;

const cases = {
  'extensions and folders': [
    { 'a/main.ts': importing('./b', './c.js', '../d', './e.f', './g.json', '.', './h/', './gone', './i.css') ,
      ...empty('a/b.ts', 'a/b.js', 'a/c.tsx', 'd/index.js', 'a/e.f.ts', 'a/index.ts', 'a.ts', 'a/h/index.ts', 'a/h.ts', 'a/i.css'),
      'a/g.json': '1' },
    'a/b.ts a/c.tsx d/index.js a/e.f.ts a/g.json a/index.ts a/h/index.ts none none',
  ],
  queries: [
    { 'main.ts': "import text from './a.wgsl?raw'; import './b.ts?worker'; import('./b')", 'a.wgsl': 'fn', 'b.ts': '' },
    'a.wgsl none b.ts text=a.wgsl:1:1',
  ],
  'imports of text and of other types': [
    { 'main.ts': `import a from './a.wgsl' with { type: 'text' }; import './a.wgsl'; import './a.wgsl?v=1&raw'; import './a.wgsl?rawer';
        import b from './b.json' with { type: 'bytes' }; import('./a.wgsl', { with: { type: 'text' } })`, 'a.wgsl': 'fn', 'b.json': '1' },
    'a.wgsl none a.wgsl none none a.wgsl a=a.wgsl:1:1 b=opaque(./b.json default)',
  ],
  'main fields': [
    { 'src/main.ts': importing('a', 'b', '@s/c', '@s/c/d', 'e'),
      'node_modules/a/package.json': json({ main: 'main.js', module: 'esm/a' }), 'node_modules/b/package.json': json({ main: 'lib' }),
      'node_modules/e/package.json': '{ broken',
      ...empty(...['a/main.js', 'a/esm/a.js', 'b/lib/index.js', '@s/c/index.js', '@s/c/d.js', 'e/index.js'].map((path) => `node_modules/${path}`)) },
    ['a/esm/a.js', 'b/lib/index.js', '@s/c/index.js', '@s/c/d.js', 'e/index.js'].map((path) => `node_modules/${path}(package)`).join(' '),
  ],
  'the `browser` field, unless it is CommonJS, and its table': [
    { 'main.ts': `${importing('a', 'b', 'c/off', 'c/lib/node')} import { c, os, fs } from 'c'`,
      'node_modules/a/package.json': json({ module: 'm.js', browser: 'b.js' }), 'node_modules/b/package.json': json({ module: 'm.js', browser: 'b.js' }),
      'node_modules/b/b.js': 'exports.b = 1', 'node_modules/os/index.js': 'export const os = 1', 'node_modules/fs/index.js': 'export const fs = 1',
      'node_modules/c/package.json': json({ main: 'm', browser: { './m.js': './b.js', './b.js': './m.js', './off': false, 'lib/node.js': 'a', os: './os.js', fs: false } }),
      'node_modules/c/b.js': "export const c = 1; export { os } from 'os'; export { fs } from 'fs'", 'node_modules/c/os.js': 'export const os = 1',
      ...empty(...['a/m.js', 'a/b.js', 'b/m.js', 'c/m.js', 'c/off.js', 'c/lib/node.js'].map((path) => `node_modules/${path}`)) },
    'node_modules/a/b.js(package) node_modules/b/m.js(package) none node_modules/a/b.js(package) node_modules/c/b.js(package) ' +
      'c=node_modules/c/b.js:1:14 os=node_modules/c/os.js:1:14 fs=opaque(fs fs)',
  ],
  exports: [
    { 'main.ts': importing('p', 'p/x/a', 'p/x/y/a', 'p/x/secret', 'p/esm.js', 'q'),
      'node_modules/p/package.json': json({ exports: {
        '.': { types: './a.d.ts', node: './a.js', import: { worker: './a.js', default: './esm.js' } },
        './x/*': ['./*.js'], './x/y/*': './y/*.js', './x/secret': null } }),
      'node_modules/q/package.json': json({ exports: { require: './a.cjs', import: './a.mjs' } }),
      ...empty(...['p/esm.js', 'p/a.js', 'p/y/a.js', 'p/secret.js', 'q/a.mjs'].map((path) => `node_modules/${path}`)) },
    'node_modules/p/esm.js(package) node_modules/p/a.js(package) node_modules/p/y/a.js(package) none none node_modules/q/a.mjs(package)',
  ],
  'imports and the own name': [
    { 'src/main.ts': importing('#lib/a', '#p', 'app'), ...empty('lib/a.ts', 'node_modules/p/index.js', 'api.ts'),
      'package.json': json({ name: 'app', exports: './api.js', imports: { '#lib/*': './lib/*.ts', '#p': 'p' } }) },
    'lib/a.ts node_modules/p/index.js(package) api.ts',
  ],
  'paths and baseUrl': [
    { 'src/main.ts': importing('@/a', '@/b', 'c', 'exact'), ...empty('src/a.ts', 'other/b.ts', 'src/c.ts', 'src/d.ts'),
      'tsconfig.json': '{ // a comment\n "extends": ["./config/base", "./tsconfig.json"], }',
      'config/base.json': json({ compilerOptions: { baseUrl: '../src', paths: { '@/*': ['*', '../other/*'], exact: ['d'] } } }) },
    'src/a.ts other/b.ts src/c.ts src/d.ts',
  ],
  'a configuration in a package, through a reference': [
    { 'main.ts': importing('~/a'), ...empty('src/a.ts'), 'tsconfig.json': json({ references: [{ path: './app.json' }] }),
      'app.json': json({ extends: 'shared' }),
      'node_modules/shared/tsconfig.json': json({ compilerOptions: { paths: { '~/*': ['${configDir}/src/*'] } } }) },
    'src/a.ts',
  ],
  'of several references, the one that includes the file': [
    { 'web/deep/main.ts': importing('@/a'), ...empty('server/a.ts', 'tools/a.ts', 'web/a.ts'),
      'tsconfig.json': json({ references: [{ path: './server.json' }, { path: './tools' }, { path: './web.json' }] }),
      'server.json': json({ include: ['server', 'we'], compilerOptions: { paths: { '@/*': ['./server/*'] } } }),
      'tools/tsconfig.json': json({ compilerOptions: { paths: { '@/*': ['./*'] } } }),
      'web.json': json({ include: ['env.d.ts', 'web/d*/*.ts'], compilerOptions: { paths: { '@/*': ['./web/*'] } } }) },
    'web/a.ts',
  ],
  'conditions from the reference that includes the file': [
    { 'web/main.ts': importing('#a'), ...empty('web.ts', 'server.ts'), 'package.json': json({ imports: { '#a': { server: './server.ts', web: './web.ts' } } }),
      'tsconfig.json': json({ files: [], references: [{ path: './web.json' }, { path: './server.json' }] }),
      ...Object.fromEntries(['web', 'server'].map((name) => [`${name}.json`, json({ include: [name], compilerOptions: { customConditions: [name] } })])) },
    'web.ts',
  ],
  "a package's `tsconfig` field, and a null that takes an option back": [
    { 'main.ts': importing('@/a'), ...empty('node_modules/shared/a.ts', 'node_modules/shared/lib/a.ts'),
      'tsconfig.json': json({ extends: 'shared', compilerOptions: { baseUrl: null } }),
      'node_modules/shared/package.json': json({ tsconfig: './base.json' }),
      'node_modules/shared/base.json': json({ compilerOptions: { baseUrl: 'lib', paths: { '@/*': ['./*'] } } }) },
    'node_modules/shared/a.ts(package)',
  ],
  'an empty configuration hides the one above it': [
    { 'app/main.ts': importing('a'), ...empty('a.ts'), 'app/tsconfig.json': '// nothing',
      'tsconfig.json': json({ compilerOptions: { baseUrl: '.' } }) },
    'none',
  ],
  'a linked package resolves from where it really is': [
    { 'app/main.ts': "import { a } from 'lib'", 'packages/lib/index.ts': "export { a } from 'inner'",
      'packages/node_modules/inner/index.js': 'export const a = 1' },
    'app/node_modules/lib/index.ts(package) a=FOLDER/packages/node_modules/inner/index.js:1:14',
    { 'app/node_modules/lib': '../../packages/lib' },
  ],
  're-exports and cycles': [
    { 'main.ts': "import c, { a, renamed, space, gone, vec } from './all'",
      'all.ts': "export * from './b'; export * as space from './a'; import { a as x } from './a'; export { x as renamed }",
      'b.ts': "export * from './all'; export * from './a'; export { vec2f as vec } from 'typegpu/data'; export { gone } from './all'",
      'a.ts': 'export const a = 1; export default 2' },
    'all.ts c=nowhere a=a.ts:1:14 renamed=a.ts:1:14 space=a.ts gone=nowhere vec=opaque(typegpu/data vec2f)',
  ],
  'a value and a type of one name': [
    { 'main.ts': "import { A } from './a'; import type { A as T } from './a'", 'a.ts': 'const A = 1;\ntype A = 2; export { A }' },
    'a.ts a.ts A=a.ts:1:7 T=a.ts:2:6',
  ],
  'opaque modules': [
    { 'main.ts': "import * as t from 'tercet'; import { a } from 'old'; import { b } from 'gone'; import { sin } from './std'",
      'node_modules/old/index.js': 'exports.a = 1', 'std.ts': "export * from 'typegpu/std'; export * from 'gone'" },
    'none node_modules/old/index.js(package) none std.ts t=opaque(tercet *) a=opaque(old a) b=opaque(gone b) sin=opaque(typegpu/std sin)',
  ],
  'keys of JSON': [{ 'main.ts': "import { b } from './a.json'", 'a.json': '{ "b": 1 }' }, 'a.json b=a.json:1:3'],
};

await tally(Object.keys(cases), (name) => {
  const [files, expected, links = {}] = cases[name];
  const folder = project(files);
  for (const [path, target] of Object.entries(links)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    symlinkSync(target, join(folder, path));
  }
  const [actual] = syntax('imports', [Object.keys(files)[0]], folder);
  assert.equal(actual.replaceAll(folder, 'FOLDER'), expected, actual);
});
