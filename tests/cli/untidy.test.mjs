// Untidy files give the shader that tidy ones do, and an error in them has the position that an editor shows.
import assert from 'node:assert/strict';
import { mkdirSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { checked, device, execute, project, tally, tercet } from '../rig.mjs';

const MAIN = `import { d, tgpu } from 'typegpu';
import { scaled } from './helper';
const layout = tgpu.bindGroupLayout({ result: { storage: d.f32, access: 'mutable' } });
export const fill = tgpu.computeFn({ workgroupSize: [1] })(() => {
  'use gpu';
  const before = layout.$.result;
  layout.$.result = scaled(before) + OFFSET;
});
`;
const HELPER = `export function scaled(value) {
  'use gpu';
  return value * value * 1.5;
}
`;
const IMPORT = "import { scaled } from './helper';";

// A case is its files, of which the first is the input and has an OFFSET in it. It may say how they are encoded.
const edited = (edit, encode) => ({ files: { 'main.ts': edit(MAIN), 'helper.ts': edit(HELPER) }, encode });
const renamed = (local, helper) => edited((text) => text.replaceAll('before', local).replaceAll('scaled', helper));
const preceded = (code, name = 'main.ts') => ({ files: { [name]: MAIN.replace('const layout', () => `${code}\nconst layout`), 'helper.ts': HELPER } });
const importing = (line, files = { 'helper.ts': HELPER }, links) => ({ files: { 'main.ts': MAIN.replace(IMPORT, line), ...files }, links });
const through = (reexport, line = IMPORT) => importing(line, { 'helper.ts': reexport, 'inner.ts': HELPER });
const byDefault = (line, helper = HELPER.replace('export', 'export default')) => importing(line, { 'helper.ts': helper });
const utf16 = (text) => Buffer.from(`\ufeff${text}`, 'utf16le');
const noted = (text) => text.replace('layout.$.result =', '/* café 😀 */ $&');

const CASES = {
  'a byte order mark': edited((text) => text.replaceAll('\n', ' '), (text) => `\ufeff${text}`),
  CRLF: edited((text) => `// a\n${text}`.replaceAll('\n', '\r\n')),
  CR: edited((text) => `// a\n${text}`.replaceAll('\n', '\r')),
  'CR with no semicolons': edited((text) => text.replaceAll(';\n', ' /*\r*/ ').replaceAll('\n', '\r')),
  'UTF-16, little-endian': edited(noted, utf16),
  'UTF-16, big-endian': edited(noted, (text) => utf16(text).swap16()),
  'UTF-16 with no mark': edited(noted, (text) => utf16(text).subarray(2)),
  'Latin-1 in comments': edited((text) => `// déjà vu â\n${text.replace('layout.$.result =', '/* Ä é ñ â */ $&')}`, (text) => Buffer.from(text, 'latin1')),
  tabs: edited((text) => text.replaceAll('  ', '\t')),
  'unusual spaces': edited((text) => text.replaceAll(' = ', '\u00a0=\u3000').replaceAll('  ', '\f\v\u2003\ufeff')),
  'one long line': edited((text) => `/*${'é😀 '.repeat(500)}*/${text.replaceAll('\n', ' ')}`),
  'a shebang': edited((text) => `#!/usr/bin/env node\n${text}`),
  'no semicolons': edited((text) => text.replaceAll(';', '')),
  'no last line feed': edited((text) => `${text}// the end`),
  'names outside ASCII': renamed('größe𝛼', '缩放'),
  'escapes in names': importing("import { \\u0073c\\u{61}led } from './h\\x65lper';"),
  'names with $ and _': renamed('__$', '_'),
  'names that WGSL reserves': renamed('loop', 'fn'),
  "names of WGSL's builtins": renamed('f32', 'vec3f'),
  'names that GLSL reserves': renamed('gl_Position', 'float'),
  "names that are TypeScript's words": renamed('type', 'async'),

  'spaces and accents in paths': { files: { 'my café/mäin file.ts': MAIN.replace('./helper', '../über all/助 手'), 'über all/助 手.ts': HELPER } },
  '.js for a .ts file': importing(IMPORT.replace('helper', 'helper.js')),
  '.mjs for a .mts file': importing(IMPORT.replace('helper', 'helper.mjs'), { 'helper.mts': HELPER }),
  "a folder's index": importing(IMPORT, { 'helper/index.js': HELPER }),
  'import * as': importing("import * as all from './helper'; const { scaled } = all;"),
  'import with a string': importing("import { 'a b' as scaled } from './helper';", { 'helper.ts': `${HELPER}export { scaled as 'a b' };` }),
  'import of types': importing("import type { A } from './gone'; import { type B, scaled } from './helper'; import './style.css';"),
  'import with attributes': importing(`${IMPORT} import data from './a.json' with { type: 'json' };`, { 'helper.ts': HELPER, 'a.json': '[1]' }),
  'import =': importing("import all = require('./helper'); import scaled = all.scaled;"),
  'await import()': importing("const { scaled } = await import('./helper');"),
  'a default function': byDefault("import scaled from './helper';"),
  'a default with no name': byDefault("import scaled, * as all from './helper';", HELPER.replace('function scaled', 'default function')),
  'a default by name': byDefault("import { default as scaled } from './helper';", `${HELPER}export default scaled;`),
  'export *': through("export * from './inner'; export type * from './gone';"),
  'export * as': through("export * as inner from './inner';", "import { inner } from './helper'; const scaled = inner.scaled;"),
  'export from': through("export { scaled as default } from './inner';", "import scaled from './helper';"),
  'export of an import': through("import { scaled as own } from './inner'; export { own as scaled };"),
  'typegpu re-exported': { files: { 'main.ts': MAIN.replace("'typegpu'", "'./gpu'"), 'gpu.ts': "export { default as tgpu } from 'typegpu'; export * as d from 'typegpu/data';", 'helper.ts': HELPER } },
  'typegpu under a #name': { files: { 'main.ts': MAIN.replace("'typegpu'", "'#gpu'"), 'package.json': '{ "imports": { "#gpu": "typegpu" } }', 'helper.ts': HELPER } },
  'a cycle': importing(IMPORT, { 'helper.ts': `import { fill } from './main'; export * from './main';\n${HELPER}` }),
  "pnpm's links": importing(IMPORT.replace('./helper', 'outer'), {
    'node_modules/.pnpm/outer@1/node_modules/outer/package.json': '{ "exports": "./a.js" }',
    'node_modules/.pnpm/outer@1/node_modules/outer/a.js': "export * from 'inner';",
    'node_modules/.pnpm/inner@1/node_modules/inner/index.js': HELPER,
  }, {
    'node_modules/outer': '.pnpm/outer@1/node_modules/outer',
    'node_modules/.pnpm/outer@1/node_modules/inner': '../../inner@1/node_modules/inner',
  }),
  'a file in a linked folder': importing(IMPORT.replace('./helper', './alias/deep/helper'),
    { 'far/real/deep/helper.ts': "export * from '../../inner';", 'far/inner.ts': HELPER }, { alias: 'far/real' }),
  'tsconfig.json with comments and extends': importing(IMPORT.replace('./helper', '@/helper'), {
    'tsconfig.json': '\ufeff{\r\n  // shared\r\n  "extends": "./config/base", /* "paths": {} */\r\n}',
    'config/base.json': '{ "compilerOptions": { "paths": { "@/*": ["../lib/*",], }, }, }',
    'lib/helper.ts': HELPER,
  }),
  "tsconfig.json that extends a workspace's export": importing(IMPORT.replace('./helper', '@/helper'), {
    'tsconfig.json': '{ "extends": "@repo/config/base" }',
    'config/package.json': '{ "exports": { "./base": "./shared.json" } }',
    'config/shared.json': '{ "compilerOptions": { "paths": { "@/*": ["../lib/*"] } } }',
    'lib/helper.ts': HELPER,
  }, { 'node_modules/@repo/config': '../../config' }),
  "a path from the project's folder": importing(IMPORT.replace('./helper', '/shaders/helper.ts'), { 'package.json': '{}', 'shaders/helper.ts': HELPER }),

  JSX: preceded("const View = <T,>(p: T) => <a b='}' {...p}>it's {'use gpu'} // } <b.c /></a>;", 'main.tsx'),
  'JSX in JavaScript': preceded("const view = <>don't {`}`}</>;", 'main.js'),
  decorators: preceded("@sealed @tag({ a: '}' }) class A { @logged accessor b = 1; @a.b() c(@inject() e) {} }"),
  'regular expressions': preceded("const a = /[}/]{2}'use gpu'\\/`/g; if (a) /}'/.test(''); const b = a / 2 / (a) / 1;"),
  templates: preceded("const a = `} 'use gpu'; ${{ b: `${'}'}{` }.b} \\${ \\` () => { 'use gpu'; }`;"),
};

/** Builds a case with `offset` for OFFSET. Also gives where that stands. */
function build({ files, links = {}, encode = (text) => text }, offset, ...flags) {
  const cwd = project(Object.fromEntries(Object.entries(files).map(([path, text]) => [path, encode(text.replace('OFFSET', offset))])));
  for (const [path, target] of Object.entries(links)) {
    mkdirSync(dirname(join(cwd, path)), { recursive: true });
    symlinkSync(target, join(cwd, path));
  }
  const [[input, text]] = Object.entries(files);
  const lines = text.slice(0, text.indexOf('OFFSET')).split(/\r\n|\r|\n/);
  return { ...tercet(['build', input, ...flags], { cwd }), position: `${input}:${lines.length}:${lines.at(-1).length + 1}` };
}

// WGSL, in a file of its own and in a string.
const WGSL = `@group(0) @binding(0) var<storage, read_write> result: f32;
@compute @workgroup_size(1) fn fill() { // café
  /* é */ result = result * 1.5 + OFFSET;
}
`;
const inString = (quoted) => `import { tgpu } from 'typegpu';\nexport const code = tgpu.resolve({ template: ${quoted}, externals: {} });\n`;
const WGSL_FORMS = { 'main.wgsl': WGSL, 'template.ts': inString(`\`${WGSL}\``), 'quoted.ts': inString(`'${WGSL.replace(/(\/\/.*)?\n/g, ' ')}'`) };
for (const [path, text] of Object.entries(WGSL_FORMS)) {
  const tidyFiles = { [path]: text };
  const add = (name, edit, encode) => (CASES[`${path}: ${name}`] = { files: { [path]: edit(text) }, encode, tidyFiles });
  add('CRLF, tabs and a byte order mark', (code) => code.replaceAll('\n', '\r\n').replaceAll('  ', '\t'), (code) => `\ufeff${code}`);
  add('CR in UTF-16', (code) => code.replaceAll('\n', '\r'), utf16);
  add('Latin-1', (code) => code, (code) => Buffer.from(code, 'latin1'));
}

const tidy = build(edited((text) => text), '0.25', '--minify').stdout;
assert.match(tidy, /1\.5/);
const gpu = await device({ execute: false });

await tally(Object.keys(CASES), async (name) => {
  const minified = build(CASES[name], '0.25', '--minify');
  const files = CASES[name].tidyFiles;
  assert.match(minified.stdout, /1\.5/, minified.stderr);
  assert.equal(minified.stderr + minified.stdout, files ? build({ files }, '0.25', '--minify').stdout : tidy, minified.stderr);
  const broken = build(CASES[name], 'missing');
  assert(broken.status === 1 && broken.stderr.startsWith(`${broken.position}: error: `), `not at ${broken.position}: ${broken.stderr}`);
  if (!name.startsWith('names')) return;
  await checked(gpu, () => gpu.createShaderModule({ code: build(CASES[name], '0.25').stdout }));
  const glsl = build(CASES[name], '0.25', '--target', 'glsl').stdout;
  const verdict = execute('glslangValidator', ['--stdin', '-S', 'comp'], { input: glsl });
  assert.equal(verdict.status, 0, verdict.stdout);
});
