// The plugin for webpack and for Rspack, which have the same interface in all that it uses.
import { dirname } from 'node:path';
import type { UnpluginOptions } from 'unplugin';
import type { Compiler, LoaderContext } from 'webpack';
import { App } from './app.js';
import type { Bundler } from './bundler.js';
import { type Context, hooksOf, loaderOf, RUNTIME } from './hooks.js';
import type { Options } from './options.js';
import { WGSL } from './paths.js';

function bundlerOf(compiler: Compiler, loader: LoaderContext<unknown>): Bundler {
  const { entry, mode = 'production' } = compiler.options;
  const resolve = loader.getResolve({ dependencyType: 'esm', fullySpecified: false });
  return {
    root: compiler.context,
    isProduction: mode === 'production',
    isServer: false,
    entries: typeof entry === 'function' ? [] : Object.values(entry).flatMap((each) => each.import ?? []),
    resolve: (specifier, importer) =>
      resolve(importer ? dirname(importer) : compiler.context, specifier).then((path) => path || '', () => undefined),
    print: (text) => compiler.getInfrastructureLogger('tercet').info(text),
  };
}

function prepare({ options: { resolve, module } }: Compiler, options: Options): void {
  const { alias = {} } = resolve;
  if (Array.isArray(alias)) resolve.alias = [{ name: RUNTIME.specifier, alias: RUNTIME.path }, ...alias];
  else resolve.alias = { [RUNTIME.specifier]: RUNTIME.path, ...alias };
  // The last rule wins, so this overrides an app's own `asset/source`.
  if (options.wgsl !== false) module.rules.push({ test: WGSL, resourceQuery: /^$/, type: 'javascript/auto' });
}

export function factory(options: Options = {}): UnpluginOptions[] {
  let compiler: Compiler;
  let app: App | undefined;

  function setup(given: unknown): void {
    compiler = given as Compiler;
    prepare(compiler, options);
    compiler.hooks.thisCompilation.tap('tercet', () => (app = undefined));
  }
  const appOf = (context: Context) => (app ??= new App(bundlerOf(compiler, loaderOf(context)!), options));
  return hooksOf(options, appOf, { webpack: setup, rspack: setup });
}
