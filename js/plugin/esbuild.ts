// `tercet/esbuild`
import type { BuildOptions, Loader, Plugin, PluginBuild } from 'esbuild';
import { dirname, extname, resolve } from 'node:path';
import { createEsbuildPlugin } from 'unplugin';
import { App } from './app.js';
import type { Bundler } from './bundler.js';
import { hooksOf, RUNTIME } from './hooks.js';
import type { Options } from './options.js';
import { pathOf, SCRIPT, WGSL } from './paths.js';

export type { Options };

/** esbuild has no mode, but itself takes minifying to mean production. */
function isProduction({ define, minify }: BuildOptions): boolean {
  const mode = define?.['process.env.NODE_ENV']?.slice(1, -1) ?? (minify ? 'production' : process.env['NODE_ENV']);
  return mode === 'production';
}

function bundlerOf(build: PluginBuild): Bundler {
  const { entryPoints = [], inject = [], stdin, bundle, absWorkingDir, logLevel } = build.initialOptions;
  const root = absWorkingDir ?? process.cwd();
  const files = Object.values(entryPoints).map((entry) => (typeof entry === 'string' ? entry : entry.in));
  return {
    root,
    isProduction: isProduction(build.initialOptions),
    isServer: false,
    // Without `bundle`, each file is built alone and must work with the others as they are.
    entries: stdin || !bundle ? [] : [...files, ...inject].map((file) => resolve(root, file)),
    async resolve(specifier, importer) {
      const from = { importer: importer ?? '', resolveDir: importer ? dirname(importer) : root };
      const found = await build.resolve(specifier, { ...from, kind: importer ? 'import-statement' : 'entry-point' });
      return found.external ? '' : found.namespace === 'file' ? found.path + found.suffix : undefined;
    },
    print(text) {
      if (logLevel !== 'silent' && logLevel !== 'error') console.error(`tercet: ${text}`);
    },
  };
}

function factory(options: Options = {}) {
  let build: PluginBuild;
  let app: App | undefined;

  function loader(_code: string, id: string): Loader {
    const extension = extname(pathOf(id));
    if (WGSL.test(id) || !SCRIPT.test(id)) return 'js';
    return build.initialOptions.loader?.[extension] ?? (extension.replace(/^\.[cm]?/, '') as Loader);
  }

  function setup(given: PluginBuild): void {
    build = given;
    build.onStart(() => (app = undefined));
    build.onResolve({ filter: RUNTIME.pattern }, () => ({ path: RUNTIME.path, sideEffects: false }));
  }
  return hooksOf(options, () => (app ??= new App(bundlerOf(build), options)), { esbuild: { setup, loader } });
}

const tercet: (options?: Options) => Plugin = createEsbuildPlugin(factory);
export { tercet as default, tercet as 'module.exports' };
