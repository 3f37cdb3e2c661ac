// What the plugin needs to know of a bundler, for one build or one dev server.

export interface Bundler {
  /** The folder that the entries' names start from. */
  root: string;
  /** Decides whether shaders are minified by default. */
  isProduction: boolean;
  /** A dev server takes modules again when they change. A build takes each once. */
  isServer: boolean;
  /** As the configuration gives them. An entry that is no file, or none at all, means that some modules are unseen. */
  entries: string[];
  /** Entries that have no file, by a made-up path. */
  inlineScripts?: Map<string, string>;
  /** Where a server keeps the packages that it has bundled ahead. */
  cacheFolder?: string;

  /** The id that an import, or without an importer an entry, stands for: '' if external, undefined if not known. */
  resolve(specifier: string, importer?: string): Promise<string | undefined>;
  print(text: string): void;
  /** For a server: these modules, which it has taken, now come out otherwise. */
  reload?(paths: string[]): void;
}
