// `tercet/rollup`
import type { Plugin, PluginContext } from 'rollup';
import { createRollupPlugin } from 'unplugin';
import { App } from './app.js';
import { askAboutCache, hooksOf, RUNTIME } from './hooks.js';
import type { Options } from './options.js';

export type { Options };

function factory(options: Options = {}) {
  let app: App;
  let onLoad: ((id: string) => void) | undefined;

  // The CommonJS plugin loads a module to resolve it, and the load waits for us. Nothing else is loaded before the
  // build has started, so the module that arrives is the answer.
  const resolveWith = (context: PluginContext) => (specifier: string, importer?: string) =>
    new Promise<string | undefined>((answer) => {
      onLoad = answer;
      const resolution = context.resolve(specifier, importer);
      resolution.then((found) => answer(found?.external ? '' : found?.id), () => answer(undefined));
    });

  const rollup: Partial<Plugin> = {
    async buildStart({ input }) {
      const isProduction = !this.meta.watchMode && process.env['NODE_ENV'] !== 'development';
      const bundler = { root: process.cwd(), isProduction, isServer: false, entries: Object.values(input) };
      app = new App({ ...bundler, resolve: resolveWith(this), print: (text) => this.info(text) }, options);
      await app.ready;
    },
    resolveId: { order: 'pre', handler: RUNTIME.resolveId },
    shouldTransformCachedModule: askAboutCache(() => app),
  };
  return hooksOf(options, (_context, id) => (onLoad?.(id), app), { rollup });
}

const tercet = createRollupPlugin(factory) as (options?: Options) => Plugin | Plugin[];
export { tercet as default, tercet as 'module.exports' };
