// `tercet/vite`
import { createVitePlugin } from 'unplugin';
import type { Plugin, ResolvedConfig, Rollup } from 'vite';
import { App } from './app.js';
import { askAboutCache, hooksOf, RUNTIME } from './hooks.js';
import type { Options } from './options.js';
import { bundlerOf } from './vite-bundler.js';
import { DevServer } from './vite-server.js';

export type { Options };

function factory(options: Options = {}) {
  const server = new DevServer(options);
  let config: ResolvedConfig;
  let built: App | undefined;

  const vite: Partial<Plugin> & { shouldTransformCachedModule: unknown } = {
    configResolved: (resolved) => void (config = resolved),
    async buildStart({ input }) {
      if (config.command !== 'build') return;
      built = new App(bundlerOf(this, config, input), options);
      await built.ready;
    },
    resolveId: { filter: { id: RUNTIME.pattern }, handler: RUNTIME.resolveId },
    // Before version 8, `vite build --watch` has Rollup's cache.
    shouldTransformCachedModule: askAboutCache(() => built),
  };
  const hooks = hooksOf(options, (context) => built ?? server.appFor(context as unknown as Rollup.PluginContext), { vite });
  return [...hooks, { name: 'tercet:server', enforce: 'pre' as const, vite: server.hooks }];
}

const tercet = createVitePlugin(factory) as (options?: Options) => Plugin[];
export { tercet as default, tercet as 'module.exports' };
