// What a tsconfig.json says of imports means what it means to `tsc`. A case is its configurations and its imports.
import assert from 'node:assert/strict';
import { realpathSync } from 'node:fs';
import { relative, resolve } from 'node:path';
import { execute, project, tally } from '../rig.mjs';
import { syntax } from './tool.mjs';

const json = JSON.stringify;
const options = (compilerOptions, rest) => json({ compilerOptions, ...rest });
const alias = (...targets) => options({ paths: { '@/*': targets } });

const SOURCES = ['a.ts', 'one/a.ts', 'two/a.ts', 'two/b.ts', 'config/a.ts', 'config/one/a.ts', 'node_modules/shared/one/a.ts',
  ...['p', 'q'].flatMap((name) => ['source', 'other', 'plain'].map((file) => `node_modules/${name}/${file}.ts`))];
const CONDITIONAL = { source: './source.ts', other: './other.ts', default: './plain.ts' };
const COMMON = {
  ...Object.fromEntries(SOURCES.map((path) => [path, 'export const a = 1;'])),
  'package.json': json({ name: 'app', exports: { source: './one/a.ts', default: './a.ts' }, imports: { '#a': { source: './two/a.ts', default: './a.ts' } } }),
  'node_modules/p/package.json': json({ exports: CONDITIONAL }),
  'node_modules/q/package.json': json({ exports: CONDITIONAL }),
  'node_modules/relay/package.json': json({ exports: './index.ts' }),
  'node_modules/relay/tsconfig.json': options({ customConditions: ['other'] }),
  'node_modules/relay/index.ts': "export { a } from 'q';",
};

const cases = {
  'the last of several bases wins': [{ 'tsconfig.json': json({ extends: ['./one.json', './two', './none.json'] }), 'one.json': alias('./one/*'), 'two.json': alias('./two/*'), 'none.json': '{}' }, '@/a'],
  '`paths` replace those of a base': [{ 'tsconfig.json': options({ paths: { x: ['./a.ts'] } }, { extends: './one.json' }), 'one.json': alias('./one/*') }, 'x', '@/a'],
  '`paths` start from the file that has them': [{ 'tsconfig.json': json({ extends: './config/base.json' }), 'config/base.json': alias('./one/*') }, '@/a'],
  '`${configDir}` is the folder of the project': [{ 'tsconfig.json': json({ extends: './config/base.json' }), 'config/base.json': alias('${configDir}/one/*') }, '@/a'],
  'a base in a package': [{ 'tsconfig.json': json({ extends: 'shared/base' }), 'node_modules/shared/base.json': alias('./one/*') }, '@/a'],
  'a base that a package exports under conditions': [{ 'tsconfig.json': json({ extends: 'shared' }), 'node_modules/shared/one.json': alias('${configDir}/one/*'),
    'node_modules/shared/two.json': alias('${configDir}/two/*'), 'node_modules/shared/package.json': json({ exports: { import: './two.json', require: './one.json' } }) }, '@/a'],
  'null takes back': [{ 'tsconfig.json': options({ paths: null, customConditions: null }, { extends: './one.json' }),
    'one.json': options({ paths: { '@/*': ['./one/*'] }, customConditions: ['source'] }) }, '@/a', 'p'],
  'targets in turn, and then packages': [{ 'tsconfig.json': options({ paths: { '*': ['./one/*', './two/*'] } }) }, 'a', 'b', 'p'],
  'the longest prefix, and the first of equals': [{ 'tsconfig.json': options({ paths: { '*': ['./*'], 'x/*': ['./one/*'], 'x/*.ts': ['./two/*.ts'], 'x/y/*': ['./config/*'] } }) }, 'x/a.ts', 'x/y/a'],
  'custom conditions': [{ 'tsconfig.json': json({ extends: './one.json' }), 'one.json': options({ customConditions: ['other', 'source'] }) }, 'p', '#a', 'app', 'relay'],
  'no custom conditions': [{ 'tsconfig.json': '{}' }, 'p', '#a', 'app', 'relay'],
  "references lend no conditions to a project's own files": [{ 'tsconfig.json': options({ customConditions: ['source'] }, { references: [{ path: './config' }] }),
    'config/tsconfig.json': options({ composite: true, customConditions: ['other'] }) }, 'p'],
};

await tally(Object.keys(cases), (name) => {
  const [configurations, ...specifiers] = cases[name];
  const main = specifiers.map((specifier, i) => `import { a as a${i} } from '${specifier}';`).join('');
  const folder = realpathSync(project({ ...COMMON, ...configurations, 'main.ts': main }));
  const trace = execute(resolve('node_modules/.bin/tsc'), ['--listFilesOnly', '--traceResolution', '--noLib'], { cwd: folder }).stdout;
  const found = (specifier) => trace.split(`name '${specifier}' was successfully resolved to '`)[1]?.split("'")[0];
  const theirs = specifiers.map((specifier) => found(specifier === 'relay' ? 'q' : specifier)).map((path) => path && relative(folder, path));
  const [line] = syntax('imports', ['main.ts'], folder);
  assert.match(trace, /Resolving module/);
  assert.deepEqual(specifiers.map((_, i) => line.match(`a${i}=(\\S+):1:14`)?.[1]), theirs);
});
