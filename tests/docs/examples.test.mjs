// Runs the fenced blocks of every page, in order, in a folder of that page's own. CONTRIBUTING.md says what happens to
// each language. `node tests/docs/examples.test.mjs TEXT` takes only the pages whose path has that text.
// builds: optimised
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { transformSync } from 'esbuild';
import { complaintsOf, launchChromium, serve } from '../browser.mjs';
import { tally } from '../rig.mjs';
import { buildChanged, isChangeToCompiler } from './changes.mjs';
import { looksLikeCommands, runCommands } from './commands.mjs';
import { Desk } from './desk.mjs';
import { pages } from './pages.mjs';

const IMPORTS = "import tgpu, { d, std } from 'typegpu';\nimport { cpu, flat, fragment, renderFn, vertex } from 'tercet';\n";
const ROOTS = /renderFn\(|create\w+Pipeline\(|resolve\(|(vertex|fragment|compute)Fn\(/;
const fixture = (name) => readFileSync(`tests/docs/files/${name}`, 'utf8');

/** Without a root, the last function stands for one. */
function compileShader(desk, code) {
  const name = [...code.matchAll(/^(?:export )?(?:function|const) (\w+)/gm)].at(-1)?.[1];
  desk.write('example.ts', /^import /m.test(code) ? code : IMPORTS + code);
  desk.run(`tercet check example.ts${name && !ROOTS.test(code) ? ` --entry ${name}` : ''}`);
}

let browser;

/** Code that draws with a generated module. draw.js gives it a device or a context, and all that it passes them. */
async function drawInBrowser(desk, code) {
  const [, name = 'lit'] = code.match(/from '\.\/(\w+)\.js'/) ?? [];
  const target = /\bcreate\(gl\b/.test(code) ? 'glsl-es' : 'wgsl';
  desk.run(`tercet build examples/${name}.ts --target ${target} --host js -o site`);
  desk.write('site/index.html', '<link rel="icon" href="data:,">');
  const imported = code.includes('import ') ? '' : `import { create } from './${name}.js';\n`;
  desk.write('site/example.js', fixture(`draw-${target}.js`).replace('// EXAMPLE', () => imported + code));
  const page = await (await (browser ??= launchChromium())).newPage();
  const complaints = complaintsOf(page);
  await page.goto(await serve({ '/': join(desk.folder, 'site') }));
  assert.equal(await page.evaluate(async () => (await import('./example.js')).error), null);
  assert.deepEqual(complaints, []);
  await page.close();
}

function runScript(desk, code) {
  const script = transformSync(code, { loader: 'ts' }).code;
  if (!/^import .* from ['"]tercet\//m.test(code)) return; // A piece of something larger, which parses.
  desk.supply(code);
  desk.write('example.mjs', script);
  desk.run('node example.mjs');
}

function checkScript(desk, code) {
  if (/^\/\/ expect:/m.test(code)) return undefined; // tests/meaning runs it, in Node and on the GPU.
  if (/'use gpu'|tgpu\.fn\(/.test(code)) return compileShader(desk, code);
  return /\bcreate\((device|gl)\b/.test(code) ? drawInBrowser(desk, code) : runScript(desk, code);
}

/** Statements are put in the `main` of a fixture: one that has an OpenGL context, or else one that can read files. */
function runC(desk, code) {
  const draws = code.includes('"lit.h"');
  const statements = code.replaceAll(/^#include.*\n/gm, '').replaceAll('…', '0');
  desk.write('example.c', code.includes('main(') ? code : fixture(draws ? 'draw.c' : 'library.c').replace('// EXAMPLE', () => statements));
  desk.supply(code);
  if (draws) desk.run('tercet build examples/lit.ts --target glsl --host c -o .');
  const libraries = draws ? '-Iexamples/native -lEGL -lOpenGL -lm' : '$(pkg-config --cflags --libs tercet)';
  desk.run(`cc -std=c11 -Wall -Wno-missing-braces -Werror example.c ${libraries} -o example && ./example`);
}

function runCMake(desk, code) {
  desk.write('main.c', 'int main(void) { return 0; }\n');
  desk.write('CMakeLists.txt', `cmake_minimum_required(VERSION 3.20)\nproject(app C)\nadd_executable(app main.c)\n${code}`);
  desk.supply(code);
  desk.run('cmake -S . -B build/app && cmake --build build/app');
}

function minifyWgsl(desk, code) {
  desk.write('example.wgsl', code);
  desk.run('tercet minify example.wgsl');
}

const parseJson = (_, code) => JSON.parse(code.replaceAll(/("(?:\\.|[^"\\])*")|\/\/.*/g, '$1').replace(/^"[^]*/, '{$&}'));

/** What a change leaves must work. */
const checkChange = (desk, code) => checkScript(desk, code.replaceAll(/^-.*\n/gm, '').replaceAll(/^[ +]/gm, ''));

const RUNNERS = {
  sh: runCommands, console: runCommands, ts: checkScript, js: checkScript, diff: checkChange,
  c: runC, cmake: runCMake, wgsl: minifyWgsl, json: parseJson, jsonc: parseJson,
};

async function runBlock(desk, { language, code }) {
  const [, name] = code.match(/^\/\/ ([\w./-]+\.\w+)\n/) ?? [];
  if (name) desk.write(name, code);
  assert(RUNNERS[language], `nothing runs \`${language}\`: add a runner, or put <!-- not run: WHY --> above the block`);
  await RUNNERS[language](desk, code);
}

const tests = new Map();
for (const { path, blocks } of pages.filter((page) => page.path.includes(process.argv[2] ?? ''))) {
  const changes = blocks.filter(isChangeToCompiler).map(({ code }) => code);
  let desk;
  if (changes.length) tests.set(`the changes in ${path}`, () => (desk = new Desk(buildChanged(changes))));
  for (const block of blocks.filter((other) => !other.excuse && !isChangeToCompiler(other))) {
    const language = block.language || (looksLikeCommands(block.code) ? 'sh' : 'text');
    if (language !== 'text') tests.set(`${path}:${block.line}`, () => runBlock((desk ??= new Desk()), { ...block, language }));
  }
}
await tally([...tests.keys()], (name) => tests.get(name)());
