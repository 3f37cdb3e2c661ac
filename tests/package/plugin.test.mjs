// What the plugin does around the compiler in each bundler: `.wgsl` imports, options, aliases, rebuilds and the check
// of TypeGPU's version. tests/plugin judges the compiled apps.
// builds: optimised
import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import commonjs from '@rollup/plugin-commonjs';
import { nodeResolve } from '@rollup/plugin-node-resolve';
import * as esbuild from 'esbuild';
import { rollup } from 'rollup';
import typescript from 'rollup-plugin-esbuild';
import { minify } from 'tercet/compiler';
import forEsbuild from 'tercet/esbuild';
import forRollup from 'tercet/rollup';
import forRspack from 'tercet/rspack';
import forVite from 'tercet/vite';
import forWebpack from 'tercet/webpack';
import * as vite from 'vite';
import { DOUBLE_WGSL } from '../cli/sources.mjs';
import { bundle, bundlers, copyOfApp } from '../plugin/bundlers.mjs';
import { runInNode } from '../plugin/runners.mjs';
import { project, suite } from '../rig.mjs';
import { APP, GAIN, isCompiled, shaderOf } from './apps.mjs';

const SUPPORTED = JSON.parse(readFileSync('package.json', 'utf8')).tercet.typegpu;
const UNSUPPORTED = '0.11.9';
const require = createRequire(import.meta.url);

const exportsOf = ({ file }) => import(pathToFileURL(file));
const each = (names, test) => Object.fromEntries(names.flatMap((name) => Object.entries(test(name))));

async function withEsbuild(root, options, settings) {
  const file = join(project({}), 'main.mjs');
  const output = { outfile: file, bundle: true, format: 'esm', minify: true, logLevel: 'silent' };
  const { warnings } = await esbuild.build({ absWorkingDir: root, entryPoints: ['main.ts'], plugins: [forEsbuild(options)], ...output, ...settings });
  return { file, code: readFileSync(file, 'utf8'), warnings: warnings.map(({ text }) => text) };
}

async function withVite(root, plugins, settings) {
  const { output } = await vite.build({ root, configFile: false, logLevel: 'silent', plugins, build: { write: false }, ...settings });
  return output.map(({ code }) => code).join('\n');
}

/** The other versions are installed under names of their own. */
const withVersion = (root, version) =>
  withEsbuild(root, {}, { alias: version === require('typegpu/package.json').version ? {} : { typegpu: `typegpu-${version}` } });

const wgslImports = (bundler) => ({
  async [`${bundler}: a .wgsl import is its text, minified in production`]() {
    const root = project({ 'main.ts': "export { default } from './double.wgsl';", 'double.wgsl': DOUBLE_WGSL });
    const textOf = async (production) => (await exportsOf(await bundle(root, { bundler, production }))).default;
    assert.deepEqual([await textOf(false), await textOf(true)], [DOUBLE_WGSL, (await minify(DOUBLE_WGSL)).code]);
  },
  async [`${bundler}: an error in WGSL fails the build at its line`]() {
    const root = project({ 'main.ts': "export { default } from './bad.wgsl';", 'bad.wgsl': '\n\nfn f() { let a = missing; }' });
    await assert.rejects(bundle(root, { bundler }), /bad\.wgsl[^]{0,2}3:/);
  },
});

let reference;
const versions = (version) => ({
  async [`typegpu ${version} runs compiled pipelines`]() {
    const root = copyOfApp('swarm');
    const built = await withVersion(root, version);
    assert.deepEqual(built.warnings, []);
    const { result, shaders } = await runInNode(built);
    assert(shaders.length && shaders.every((shader) => built.code.includes(shader.slice(-20))), 'a shader was made at run time');
    assert.deepEqual(result, (reference ??= result));
  },
});

const rebuilds = (name) => ({
  async [`${name}: an alias is followed, and a rebuild sees an edit of another file`]() {
    const [compile, plugin] = name === 'rspack' ? [require('@rspack/core').rspack, forRspack] : [require('webpack'), forWebpack];
    const root = project({ 'main.ts': shaderOf('#effects'), 'gain.ts': GAIN, 'double.wgsl': DOUBLE_WGSL });
    const compiler = compile({
      context: root,
      entry: ['./double.wgsl', './main.ts'],
      mode: 'development',
      devtool: false,
      output: { path: join(root, 'dist') },
      plugins: [plugin({ report: 'none' })],
      externals: { typegpu: 'typegpu' },
      resolve: { alias: { '#effects': join(root, 'gain.ts') } },
      module: { rules: [{ test: /\.ts$/, loader: 'esbuild-loader' }, { test: /\.wgsl$/, type: 'asset/source' }] },
    });
    let done;
    const built = () => new Promise((resolve) => (done = resolve)).then(() => readFileSync(join(root, 'dist/main.js'), 'utf8'));
    const watcher = compiler.watch({ poll: 50 }, (error, stats) => done(error || stats.hasErrors() ? Promise.reject(error ?? new Error(stats)) : null));
    try {
      const first = await built();
      assert(isCompiled(first) && !first.includes('export default \\"struct'));
      writeFileSync(join(root, 'gain.ts'), GAIN.replace('123', '4567'));
      let code;
      do code = await built();
      while (!code.includes('4567'));
      assert(isCompiled(code, 4567));
    } finally {
      await new Promise((resolve) => watcher.close(resolve));
    }
  },
});

await suite({
  ...each(bundlers, wgslImports),
  ...each(SUPPORTED.toReversed(), versions),
  ...each(['webpack', 'rspack'], rebuilds),

  async 'another version of typegpu is told of, and makes every shader itself'() {
    const built = await withVersion(project(APP), UNSUPPORTED);
    assert.equal(built.warnings.length, 1);
    assert.match(built.warnings[0], /typegpu 0\.11\.9 is not supported, so every shader is left to TypeGPU/);
    assert(!isCompiled(built.code));
    assert(isCompiled((await exportsOf(built)).shader));
  },

  async 'the options of unplugin-typegpu'() {
    const root = project(APP);
    const define = { 'process.env.NODE_ENV': '"development"' };
    const shader = async (options) => (await exportsOf(await withEsbuild(root, options, { minify: false, define }))).shader;
    assert.match(await shader({ include: '**/*.ts', exclude: /node_modules/, enforce: 'post', earlyPruning: false, forceTgpuAlias: 't' }), /amplified/);
    assert.doesNotMatch(await shader({ unstable_obfuscate: true, autoNamingEnabled: false }), /amplified/);
    await assert.rejects(shader({ exclude: '**/gain.ts' }), /use gpu/);
  },

  async 'rollup: beside the CommonJS plugin, and with a cache'() {
    const root = project(APP);
    const plugins = [nodeResolve(), commonjs(), typescript(), forRollup()];
    const build = (cache) => rollup({ input: join(root, 'main.ts'), plugins, cache, logLevel: 'silent' });
    const { cache } = await build();
    writeFileSync(join(root, 'gain.ts'), GAIN.replace('123', '4567'));
    assert(isCompiled((await (await build(cache)).generate({})).output[0].code, 4567));
  },

  async 'vite: the scripts of a page are its entries'() {
    const page = `<!-- <script type="module" src="/absent.ts"></script> -->
      <script type=module>import { shader } from '@/main.ts'; import text from './notes.ts?raw'; document.title = shader + text;</script>`;
    const root = project({ ...APP, 'main.ts': shaderOf('@/gain'), 'notes.ts': "'use gpu';", 'index.html': page });
    const printed = [];
    const customLogger = { ...vite.createLogger('silent'), info: (text) => printed.push(text) };
    const code = await withVite(root, [forVite({ strict: true, report: 'pipelines' })], { customLogger, resolve: { alias: { '@': root } } });
    assert(isCompiled(code) && !code.includes('amplified'));
    assert.match(printed.join('\n'), /main\.ts:10:/);
  },

  async 'vite: a module that another plugin brings in'() {
    const late = "import { tgpu } from 'typegpu'; import { amplified } from './gain.ts'; globalThis.fn = tgpu.fn(amplified);";
    const root = project({ ...APP, 'late.ts': late, 'index.html': '<script type="module" src="main.ts"></script>' });
    const adding = { name: 'adding', transform: (code, id) => (id.endsWith('main.ts') ? `${code};import './late.ts'` : null) };
    await assert.rejects(withVite(root, [forVite(), adding]), /late\.ts.*set `wholeProgram: false`/);
    assert(isCompiled(await withVite(root, [forVite({ wholeProgram: false }), adding])));
  },

  'require gives the plugin': () => assert.equal(require('tercet/webpack'), forWebpack),
});
