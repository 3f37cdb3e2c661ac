// Vite's dev server. After any edit the app is compiled again, and each module that then comes out otherwise is updated
// as if it had been edited too. That is how a change to a helper reaches the module that holds the shader.
import { posix, resolve } from 'node:path';
import type { DevEnvironment, HotUpdateOptions, Plugin, Rollup, UserConfig, ViteDevServer } from 'vite';
import { withSlashes } from '../engine/node.js';
import { App } from './app.js';
import type { Options } from './options.js';
import { isInPackage, pathOf } from './paths.js';
import { findLibraries, findTypegpu, SUPPORTED_VERSIONS } from './typegpu.js';
import { bundlerOf, fileOf, pagesOf } from './vite-bundler.js';

type Edit = Pick<HotUpdateOptions, 'type' | 'file' | 'timestamp' | 'read'>;

const TYPEGPU_PARTS = ['typegpu', 'typegpu/data', 'typegpu/std', 'typegpu/common'];

/**
 * Libraries of GPU code must be rewritten too, so they cannot be left to Node. In a browser they must share the one
 * copy of TypeGPU that is bundled ahead, whichever of its parts they import.
 */
function settingsFor({ root: given = '.', optimizeDeps }: UserConfig): UserConfig {
  const root = withSlashes(resolve(given));
  if (!SUPPORTED_VERSIONS.includes(findTypegpu(undefined, root)?.version ?? '')) return {};
  const include = optimizeDeps?.exclude?.includes('typegpu') ? [] : TYPEGPU_PARTS;
  return { optimizeDeps: { include }, ssr: { noExternal: findLibraries(root) } };
}

/** Vite would answer with a copy that it has bundled ahead, past every plugin, or that browsers cache for good. */
function findLibraryModule({ compilation }: App, specifier: string, importer: string): string | undefined {
  const path = specifier.startsWith('.')
    ? posix.join(posix.dirname(pathOf(importer)), specifier)
    : compilation.report.imports.find((each) => each.specifier === specifier)?.path;
  return path && isInPackage(path) && compilation.rewrites.has(path) ? path : undefined;
}

const modulesOf = ({ moduleGraph }: DevEnvironment, paths: string[]) =>
  paths.flatMap((path) => [...(moduleGraph.getModulesByFile(fileOf(path)) ?? [])]);

export class DevServer {
  readonly hooks: Partial<Plugin>;
  readonly #options: Options;
  #server!: ViteDevServer;
  #app: App | undefined;
  /** Each environment hears of an edit, and one compilation serves them all. */
  #update: { edit: string; outdated: Promise<string[]> } | undefined;

  constructor(options: Options) {
    this.#options = options;
    const outdatedBy = (edit: Edit) => this.#outdatedBy(edit);
    this.hooks = {
      apply: 'serve',
      config: settingsFor,
      configureServer: (server) => void ((this.#server = server), (this.#app = undefined)),
      resolveId: (specifier, importer) =>
        this.#app && importer ? findLibraryModule(this.#app, specifier, importer) : undefined,
      // Without hot updates, this is all that Vite tells of an edit.
      watchChange: async (file, { event: type }) => {
        if (this.#server.config.server.hmr !== false) return;
        this.#reload(await outdatedBy({ type, file, timestamp: performance.now(), read: () => '' }));
      },
      async hotUpdate(edit) {
        return [...new Set([...edit.modules, ...modulesOf(this.environment, await outdatedBy(edit))])];
      },
    };
  }

  /** The app is compiled when a module is first asked for. */
  appFor(context: Rollup.PluginContext): App {
    if (this.#app) return this.#app;
    const { config } = context.environment;
    const bundler = bundlerOf(context, config, config.build.rollupOptions.input);
    return (this.#app = new App({ ...bundler, reload: (paths) => this.#reload(paths) }, this.#options));
  }

  #reload(paths: string[]): void {
    for (const environment of Object.values(this.#server.environments)) {
      for (const module of modulesOf(environment, paths)) {
        environment.moduleGraph.invalidateModule(module); // `reloadModule` does nothing without hot updates
        void environment.reloadModule(module);
      }
    }
  }

  async #outdatedBy({ type, file, timestamp, read }: Edit): Promise<string[]> {
    const app = this.#app;
    if (!app) return [];
    const { build, root } = this.#server.config;
    if (pagesOf(build.rollupOptions.input, root).includes(file)) return this.#startOver();
    const edit = `${timestamp} ${file}`;
    // An editor may empty a file before it writes it, which `read` waits out.
    const written = async () => type === 'delete' || !app.compilation.sources.has(file) || read();
    if (this.#update?.edit !== edit) this.#update = { edit, outdated: written().then(() => app.update(file)) };
    return this.#update.outdated;
  }

  /** A page may now have other scripts, and Vite reloads it. */
  #startOver(): [] {
    this.#app = undefined;
    for (const { moduleGraph } of Object.values(this.#server.environments)) moduleGraph.invalidateAll();
    return [];
  }
}
