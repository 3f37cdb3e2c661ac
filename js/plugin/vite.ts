// `tercet/vite`, for builds and for the dev server.
import { posix, resolve } from 'node:path';
import { createVitePlugin } from 'unplugin';
import type { DevEnvironment, Plugin, ResolvedConfig, Rollup, UserConfig, ViteDevServer } from 'vite';
import { withSlashes } from '../engine/node.js';
import { App } from './app.js';
import type { Bundler } from './bundler.js';
import { hooksOf, RUNTIME } from './hooks.js';
import { addScripts } from './html.js';
import type { Options } from './options.js';
import { isInPackage, pathOf } from './paths.js';
import { findTypegpu, SUPPORTED_VERSIONS } from './typegpu.js';

export type { Options };

type Input = string | string[] | Record<string, string> | undefined;

function entriesOf(input: Input, root: string): Pick<Bundler, 'entries' | 'inlineScripts'> {
  const found = { entries: [] as string[], inlineScripts: new Map<string, string>() };
  const names = typeof input === 'string' ? [input] : Object.values(input ?? ['index.html']);
  for (const name of names) {
    if (name.endsWith('.html')) addScripts(resolve(root, name), root, found.entries, found.inlineScripts);
    else found.entries.push(name);
  }
  return found;
}

function bundlerOf(context: Rollup.PluginContext, config: ResolvedConfig, input: Input): Bundler {
  return {
    root: config.root,
    isProduction: config.command === 'build' && config.mode !== 'development',
    isServer: config.command === 'serve',
    cacheFolder: `${config.cacheDir}/`,
    ...entriesOf(input, config.root),
    async resolve(specifier, importer) {
      const found = await context.resolve(specifier, importer).catch(() => null);
      return found?.external ? '' : found?.id.startsWith(config.cacheDir) ? undefined : found?.id;
    },
    print: (text) => config.logger.info(`tercet: ${text}`),
  };
}

/** Libraries that the server sends as they are must share the one bundled copy of TypeGPU, whichever parts they import. */
function bundleTypegpuAhead({ root = '.', optimizeDeps }: UserConfig): UserConfig {
  const version = findTypegpu(undefined, withSlashes(resolve(root)))?.version ?? '';
  if (!SUPPORTED_VERSIONS.includes(version) || optimizeDeps?.exclude?.includes('typegpu')) return {};
  return { optimizeDeps: { include: ['typegpu', 'typegpu/data', 'typegpu/std', 'typegpu/common'] } };
}

/** The server bundles packages ahead, past every plugin, and lets browsers cache them. Ours must be rewritten. */
function findLibraryModule({ compilation }: App, specifier: string, importer: string): string | undefined {
  const path = specifier.startsWith('.')
    ? posix.join(posix.dirname(pathOf(importer)), specifier)
    : compilation.report.imports.find((each) => each.specifier === specifier)?.path;
  return path && isInPackage(path) && compilation.rewrites.has(path) ? path : undefined;
}

/** An inline script's module is found by its page. */
const modulesOf = ({ moduleGraph }: DevEnvironment, paths: string[]) =>
  paths.flatMap((path) => [...(moduleGraph.getModulesByFile(path.replace(/(?<=\.html)\.\d+\.js$/, '')) ?? [])]);

function reload(server: ViteDevServer, paths: string[]): void {
  for (const environment of Object.values(server.environments))
    for (const module of modulesOf(environment, paths)) void environment.reloadModule(module);
}

function factory(options: Options = {}) {
  let config: ResolvedConfig;
  let server: ViteDevServer | undefined;
  let app: App | undefined;
  let update: { timestamp: number; file: string; outdated: Promise<string[]> } | undefined; // one for all environments

  /** A server compiles when it is first asked for a module. */
  function serve(context: unknown): App {
    const bundler = bundlerOf(context as Rollup.PluginContext, config, config.build.rollupOptions.input);
    return new App({ ...bundler, reload: (paths) => reload(server!, paths) }, options);
  }

  const vite: Partial<Plugin> = {
    config: (given, { command }) => (command === 'serve' ? bundleTypegpuAhead(given) : undefined),
    configResolved: (resolved) => void (config = resolved),
    configureServer: (given) => void (server = given),
    async buildStart({ input }) {
      app = config.command === 'build' ? new App(bundlerOf(this, config, input), options) : undefined;
      await app?.ready;
    },
    resolveId: {
      filter: { id: new RegExp(`^${RUNTIME.specifier}$`) },
      handler: (id) => (id === RUNTIME.specifier ? { id: RUNTIME.path, moduleSideEffects: false } : undefined),
    },
    async hotUpdate({ type, file, timestamp, modules, read }) {
      if (!app) return undefined;
      if (file.endsWith('.html')) return void (app = undefined, this.environment.moduleGraph.invalidateAll());
      // An editor may empty a file before it writes it, which `read` waits out.
      const written = async () => type === 'delete' || read();
      if (update?.timestamp !== timestamp || update.file !== file)
        update = { timestamp, file, outdated: written().then(() => app?.update(file) ?? []) };
      return [...new Set([...modules, ...modulesOf(this.environment, await update.outdated)])];
    },
  };
  const libraries: Partial<Plugin> = {
    apply: 'serve',
    resolveId: (specifier, importer) => (app && importer ? findLibraryModule(app, specifier, importer) : undefined),
  };
  const hooks = hooksOf(options, (context) => (app ??= serve(context)), { vite });
  return [...hooks, { name: 'tercet:libraries', enforce: 'pre' as const, vite: libraries }];
}

const tercet = createVitePlugin(factory) as (options?: Options) => Plugin[];
export { tercet as default, tercet as 'module.exports' };
