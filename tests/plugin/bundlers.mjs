// Builds an app with each bundler, into one ES module that holds `typegpu` too.
import { cpSync, mkdirSync, readdirSync, readFileSync, renameSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { project } from '../rig.mjs';

/** The plugin that an app had before. It builds `NAME.typegpu.ts` in place of `NAME.ts`, where an app has both. */
export const REFERENCE = 'unplugin-typegpu';

const BUNDLERS = {
  async vite({ root, entry, outfile, plugin, production }) {
    const { build } = await import('vite');
    await build({
      root,
      mode: process.env.NODE_ENV,
      configFile: false,
      logLevel: 'error',
      plugins: [plugin],
      build: {
        outDir: join(outfile, '..'),
        minify: production,
        rollupOptions: { input: entry, preserveEntrySignatures: 'strict', output: { entryFileNames: 'main.mjs' } },
      },
    });
  },

  async rollup({ entry, outfile, plugin, production }) {
    const [{ rollup }, { nodeResolve }, typescript] =
      await Promise.all([import('rollup'), import('@rollup/plugin-node-resolve'), import('rollup-plugin-esbuild')]);
    const plugins = [plugin, nodeResolve(), typescript.default({ target: 'es2022' }), production && typescript.minify()];
    const bundle = await rollup({ input: entry, plugins, logLevel: 'silent' });
    await bundle.write({ file: outfile });
  },

  async esbuild({ root, entry, outfile, plugin, production }) {
    const { build } = await import('esbuild');
    const output = { outfile, bundle: true, format: 'esm', target: 'es2022', minify: production };
    await build({ absWorkingDir: root, entryPoints: [entry], plugins: [plugin], logLevel: 'silent', ...output });
  },

  async webpack({ root, entry, outfile, plugin, production }) {
    const [{ default: webpack }, { EsbuildPlugin }] = await Promise.all([import('webpack'), import('esbuild-loader')]);
    const configuration = {
      context: root,
      entry,
      mode: production ? 'production' : 'development',
      devtool: false,
      plugins: [plugin],
      module: { rules: [{ test: /\.ts$/, loader: 'esbuild-loader', options: { target: 'es2022' } }] },
      optimization: { minimizer: [new EsbuildPlugin({ target: 'es2022', format: 'esm' })] },
      experiments: { outputModule: true },
      output: { path: join(outfile, '..'), filename: 'main.mjs', library: { type: 'module' } },
    };
    const stats = await new Promise((resolve, reject) => webpack(configuration, (error, result) => (error ? reject(error) : resolve(result))));
    if (stats.hasErrors()) throw new Error(stats.toString('errors-only'));
  },
};

export const bundlers = Object.keys(BUNDLERS);

/** A copy of one of the apps in apps/, as the plugin of that package needs it. */
export function copyOfApp(name, pluginPackage) {
  const root = project({});
  mkdirSync(join(root, 'node_modules'));
  symlinkSync(fileURLToPath(new URL('../..', import.meta.url)), join(root, 'node_modules/tercet'));
  cpSync(new URL(`apps/${name}`, import.meta.url), root, { recursive: true });
  for (const file of pluginPackage === REFERENCE ? readdirSync(root) : []) {
    if (file.endsWith('.typegpu.ts')) renameSync(join(root, file), join(root, file.replace('.typegpu', '')));
  }
  return root;
}

/** Bundles the `main.ts` in a folder. `options` are the plugin's. */
export async function bundle(root, { bundler, pluginPackage = 'tercet', options, production = true }) {
  const { default: makePlugin } = await import(`${pluginPackage}/${bundler}`);
  const file = join(project({}), 'main.mjs');
  process.env.NODE_ENV = production ? 'production' : 'development';
  await BUNDLERS[bundler]({ root, entry: join(root, 'main.ts'), outfile: file, plugin: makePlugin({ report: 'none', ...options }), production });
  return { file, code: readFileSync(file, 'utf8') };
}
