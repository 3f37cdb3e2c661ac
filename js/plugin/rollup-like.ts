// A build by Rollup or by Vite, which has the same hooks.
import { App } from './app.js';
import type { Bundler } from './bundler.js';
import { RUNTIME } from './hooks.js';
import type { Options } from './options.js';

interface Resolver {
  resolve(specifier: string, importer?: string): Promise<{ id: string; external?: unknown } | null>;
}

export const resolverOf = (context: Resolver): Bundler['resolve'] => (specifier, importer) =>
  context.resolve(specifier, importer).then((found) => (found?.external ? '' : found?.id), () => undefined);

export class RollupBuild {
  #app: App | undefined;
  #onLoad: ((id: string) => void) | undefined;

  /** The first answer to either hook counts. */
  readonly hooks = {
    resolveId: {
      order: 'pre' as const,
      filter: { id: RUNTIME.pattern },
      handler: (id: string) => (id === RUNTIME.specifier ? { id: RUNTIME.path, moduleSideEffects: false } : null),
    },
    shouldTransformCachedModule: {
      order: 'pre' as const,
      handler: ({ id, code }: { id: string; code: string }) => this.#app?.dependsOnOthers(id, code) || null,
    },
  };

  /**
   * The CommonJS plugin loads a module to resolve it, and that load waits for the app, which waits for the answer.
   * Nothing else is loaded before the build has started, so the module that arrives is the answer.
   */
  async start(bundler: Bundler, options: Options): Promise<void> {
    const resolve: Bundler['resolve'] = (specifier, importer) =>
      new Promise((answer) => {
        this.#onLoad = answer;
        void bundler.resolve(specifier, importer).then(answer);
      });
    this.#app = new App({ ...bundler, resolve }, options);
    await this.#app.ready;
  }

  /** Undefined if no build has started. */
  appFor(loaded: string): App | undefined {
    this.#onLoad?.(loaded);
    return this.#app;
  }
}
