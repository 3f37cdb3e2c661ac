// `tercet/vite`
import { createVitePlugin } from 'unplugin';
import type { Plugin, ResolvedConfig, Rollup } from 'vite';
import { type AppSource, hooksOf } from './hooks.js';
import type { Options } from './options.js';
import { RollupBuild } from './rollup-like.js';
import { bundlerOf } from './vite-bundler.js';
import { DevServer } from './vite-server.js';

export type { Options };

function factory(options: Options = {}) {
  const build = new RollupBuild();
  const server = new DevServer(options);
  let config: ResolvedConfig;
  const vite: Partial<Plugin> = {
    ...build.hooks,
    configResolved: (resolved) => void (config = resolved),
    async buildStart({ input }) {
      if (config.command === 'build') await build.start(bundlerOf(this, config, input), options);
    },
  };
  const appOf: AppSource = (context, id) => build.appFor(id) ?? server.appFor(context as unknown as Rollup.PluginContext);
  const hooks = hooksOf(options, appOf, { vite });
  return [...hooks, { name: 'tercet:server', enforce: 'pre' as const, vite: server.hooks }];
}

const tercet = createVitePlugin(factory) as (options?: Options) => Plugin[];
export { tercet as default, tercet as 'module.exports' };
