// The app as the bundler sees it, which is how the compiler must see it too: its entries, the modules whose text is not
// that of a file, and where its imports lead. It starts from the disk, and is corrected as the bundler tells more.
import { dirname, isAbsolute } from 'node:path';
import type { Files } from '../engine/call.js';
import { disk, withSlashes } from '../engine/node.js';
import type { Bundler } from './bundler.js';
import type { Compilation } from './compilation.js';
import { isInPackage, isScriptFile, pathOf, SCRIPT } from './paths.js';

const importKey = (importer: string, specifier: string) => `${dirname(importer)}\0${specifier}`;

export class View {
  /** Set if an entry is something that the compiler cannot read. */
  hasUnseenModules = false;

  readonly #bundler: Bundler;
  readonly #isIncluded: (id: string) => boolean;
  readonly #entries: Set<string>;
  readonly #texts: Map<string, string>;
  readonly #imports = new Map<string, string | undefined>();
  /** Files that were edited while no plugin altered them, each with the last text that `doubts` held back. */
  readonly #edited = new Map<string, string | undefined>();

  readonly files: Files = {
    readFile: (path) => this.#texts.get(path) ?? (this.#isHidden(path) ? undefined : disk.readFile(path)),
    realPath: disk.realPath,
    resolveImport: (importer, specifier) => this.#imports.get(importKey(importer, specifier)),
  };

  constructor(bundler: Bundler, isIncluded: (id: string) => boolean) {
    this.#bundler = bundler;
    this.#isIncluded = isIncluded;
    this.#texts = new Map(bundler.inlineScripts);
    this.#entries = new Set(this.#texts.keys());
  }

  /** Nothing may be compiled that needs a script to be rewritten which the options leave out. */
  #isHidden(path: string): boolean {
    return SCRIPT.test(path) && !isInPackage(path) && !this.#isIncluded(path);
  }

  #has(path: string): boolean {
    return this.files.readFile(path) !== undefined;
  }

  /** Those that still exist. */
  get entries(): string[] {
    return [...this.#entries].filter((path) => this.#has(path));
  }

  async findEntries(): Promise<void> {
    for (const entry of this.#bundler.entries) {
      const id = await this.#bundler.resolve(entry);
      if (id && isScriptFile(id) && this.#has(pathOf(id))) this.#entries.add(pathOf(id));
      else this.hasUnseenModules = true;
    }
  }

  /** Asks about the imports that an alias or a plugin might redirect. Tells whether an answer makes a difference. */
  async correctImports({ report, rewrites }: Compilation): Promise<boolean> {
    let isCorrected = false;
    for (const { importer, specifier, path } of report.imports) {
      const key = importKey(importer, specifier);
      if (this.#imports.has(key)) continue;
      const id = await this.#bundler.resolve(specifier, importer);
      const answer = id === '' || (id && isAbsolute(id) && !id.includes('?')) ? withSlashes(id) : undefined;
      this.#imports.set(key, answer);
      const isOtherUnreadFile = answer && path && isInPackage(answer) && isInPackage(path) && !rewrites.has(path);
      isCorrected ||= answer !== undefined && answer !== path && !isOtherUnreadFile;
    }
    return isCorrected;
  }

  addEntry(path: string): void {
    this.#entries.add(path);
  }

  #isOnDisk(path: string, text: string): boolean {
    return disk.readFile(path)?.toString() === text;
  }

  /**
   * A server may bring a text that it read before an edit, or halfway through one. That looks like another plugin's
   * work, but does not come twice.
   */
  doubts(path: string, text: string): boolean {
    if (!this.#edited.has(path) || this.#edited.get(path) === text || this.#isOnDisk(path, text)) return false;
    this.#edited.set(path, text);
    return true;
  }

  setText(path: string, text: string): void {
    if (this.#isOnDisk(path, text)) this.#texts.delete(path);
    else this.#texts.set(path, text);
  }

  /** For a file that was changed, made or removed. */
  forget(path: string): void {
    if (this.#texts.delete(path)) this.#edited.delete(path);
    else this.#edited.set(path, undefined);
    for (const [key, answer] of this.#imports) if (!answer || answer === path) this.#imports.delete(key);
  }
}
