// `tercet/rollup`
import type { Plugin } from 'rollup';
import { createRollupPlugin } from 'unplugin';
import { hooksOf } from './hooks.js';
import type { Options } from './options.js';
import { resolverOf, RollupBuild } from './rollup-like.js';

export type { Options };

function factory(options: Options = {}) {
  const build = new RollupBuild();
  const rollup: Partial<Plugin> = {
    ...build.hooks,
    buildStart({ input }) {
      const isProduction = !this.meta.watchMode && process.env['NODE_ENV'] !== 'development';
      const settings = { root: process.cwd(), isProduction, isServer: false, entries: Object.values(input) };
      return build.start({ ...settings, resolve: resolverOf(this), print: (text) => this.info(text) }, options);
    },
  };
  return hooksOf(options, (_context, id) => build.appFor(id)!, { rollup });
}

const tercet = createRollupPlugin(factory) as (options?: Options) => Plugin | Plugin[];
export { tercet as default, tercet as 'module.exports' };
