// The app that a bundler is working on. A pipeline's shader depends on modules that the bundler has yet to reach, so
// the compiler reads the whole app first, from its entries, and the bundler's hook then only looks each module up.
// What the compiler saw must be what the bundler sees. Where the two differ in an import, a module's text or the set
// of modules, the app is compiled again with the bundler's view.
import { dirname, isAbsolute } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { Files } from '../engine/call.js';
import { disk, inPackage, withSlashes } from '../engine/node.js';
import { hollowModules } from '../hollow.js';
import type { Bundler } from './bundler.js';
import { Compilation, type Rewrite, rewriteAlone } from './compilation.js';
import type { Options } from './options.js';
import { filterOf, isDerived, isInPackage, isScriptFile, pathOf, SCRIPT } from './paths.js';
import { findTypegpu, SUPPORTED_VERSIONS, type Typegpu } from './typegpu.js';

const OWN_FOLDER = withSlashes(inPackage(''));
const MENTIONS_TYPEGPU = /["']use gpu["']|t(ype)?gpu|["']tercet["'/]/;
const USES_TYPEGPU = /["']use gpu["']|["'](@?typegpu|tercet)["'/]/;
const NEEDS_GENERATOR = /\bcreate\w*Pipeline\b|\btgpu\.resolve/;

const importKey = (importer: string, specifier: string) => `${dirname(importer)}\0${specifier}`;

export class App {
  readonly minifies: boolean;
  readonly isIncluded: (id: string) => boolean;
  compilation: Compilation;

  readonly #bundler: Bundler;
  readonly #options: Options;
  readonly #entries = new Set<string>();
  /** Modules whose text is not that of a file. */
  readonly #texts: Map<string, string>;
  /** The bundler's answers. */
  readonly #imports = new Map<string, string | undefined>();
  /** What the bundler has been given. */
  readonly #taken = new Map<string, Rewrite>();
  #typegpu: Typegpu | undefined;
  #hasUnseenModules: boolean;
  #work: Promise<unknown>;
  /** To be shown with the next module. */
  warnings: string[] = [];

  constructor(bundler: Bundler, options: Options) {
    this.#bundler = bundler;
    this.#options = options;
    this.#texts = new Map(bundler.inlineScripts);
    this.#hasUnseenModules = options.wholeProgram === false;
    this.minifies = options.minify ?? (options.unstable_obfuscate || bundler.isProduction);
    this.isIncluded = filterOf(options);
    this.compilation = new Compilation([], this.#files, this.#flags);
    this.#work = this.#start();
  }

  /** Settles when no compilation is under way. */
  get ready(): Promise<unknown> {
    return this.#work;
  }

  async #start(): Promise<void> {
    const { entries, root } = this.#bundler;
    for (const path of this.#texts.keys()) this.#entries.add(path);
    for (const entry of entries) {
      const id = await this.#bundler.resolve(entry);
      if (id && isScriptFile(id) && this.#files.readFile(pathOf(id))) this.#entries.add(pathOf(id));
      else this.#hasUnseenModules = true;
    }
    const [first = `${withSlashes(root)}/index.js`] = this.#entries;
    this.#typegpu = findTypegpu(await this.#bundler.resolve('typegpu', first), dirname(first));
    if (this.#typegpu && !this.#compiles)
      this.warnings.push(
        `typegpu ${this.#typegpu.version} is not supported, so every shader is left to TypeGPU. ` +
          `The supported versions are ${SUPPORTED_VERSIONS.join(', ')}.`,
      );
    await this.#compile();
    const { lines } = this.compilation;
    const shown = { none: [], totals: lines.slice(0, 1), pipelines: lines }[this.#options.report ?? 'totals'];
    if (shown?.length) this.#bundler.print(shown.join('\n'));
  }

  get #compiles(): boolean {
    return SUPPORTED_VERSIONS.includes(this.#typegpu?.version ?? '');
  }

  get #flags() {
    return {
      minify: this.minifies,
      map: true,
      strict: this.#options.strict === true,
      without_auto_names: this.#options.autoNamingEnabled === false,
      for_development: this.#bundler.isServer,
      has_unseen_modules: this.#hasUnseenModules,
    };
  }

  /** A script that may not be rewritten is hidden, so that nothing is compiled that would need it to be. */
  readonly #files: Files = {
    readFile: (path) => {
      const isHidden = SCRIPT.test(path) && !isInPackage(path) && !this.isIncluded(path);
      return isHidden ? undefined : (this.#texts.get(path) ?? disk.readFile(path));
    },
    realPath: disk.realPath,
    resolveImport: (importer, specifier) => this.#imports.get(importKey(importer, specifier)),
  };

  async #compile(): Promise<void> {
    if (!this.#compiles) return;
    const entries = [...this.#entries].filter((path) => this.#files.readFile(path) !== undefined);
    do this.compilation = new Compilation(entries, this.#files, this.#flags, this.compilation);
    while (await this.#correctImports());
  }

  /** Asks the bundler about the imports that an alias or a plugin might redirect. Tells whether one matters. */
  async #correctImports(): Promise<boolean> {
    const { report, rewrites } = this.compilation;
    let isCorrected = false;
    for (const { importer, specifier, path } of report.imports) {
      const key = importKey(importer, specifier);
      if (this.#imports.has(key)) continue;
      const id = await this.#bundler.resolve(specifier, importer);
      const answer = id === '' || (id && isAbsolute(id) && !id.includes('?')) ? withSlashes(id) : undefined;
      this.#imports.set(key, answer);
      const isOtherPackageFile = answer && path && isInPackage(answer) && isInPackage(path) && !rewrites.has(path);
      isCorrected ||= answer !== undefined && answer !== path && !isOtherPackageFile;
    }
    return isCorrected;
  }

  /** Makes a change and compiles again, after any compilation that is under way. Gives the modules that it outdates. */
  #recompile(change: () => void): Promise<string[]> {
    const outdated = this.#work.then(async () => {
      change();
      await this.#compile();
      const { rewrites } = this.compilation;
      return [...this.#taken].filter(([path, old]) => rewrites.has(path) && !isDeepStrictEqual(rewrites.get(path), old));
    });
    this.#work = outdated.catch(() => {});
    return outdated.then((pairs) => pairs.map(([path]) => path));
  }

  /** For a server: takes note that a file was changed, made or removed. Gives the modules that this outdates. */
  async update(path: string): Promise<string[]> {
    await this.#work;
    if (!this.compilation.sources.has(path)) return [];
    return this.#recompile(() => {
      this.#texts.delete(path);
      for (const [key, answer] of this.#imports) if (!answer || answer === path) this.#imports.delete(key);
    });
  }

  /** The path under which the compiler knows a module, or would. */
  #locate(id: string, code: string): string | undefined {
    if (!isScriptFile(id)) return [...(this.#bundler.inlineScripts ?? [])].find(([, text]) => text.trim() === code.trim())?.[0];
    const path = pathOf(id);
    return this.compilation.rewrites.has(path) || isInPackage(path) ? path : (disk.realPath(path) ?? path);
  }

  async #adopt(path: string, code: string): Promise<void> {
    const outdated = await this.#recompile(() => {
      if (!this.compilation.rewrites.has(path)) this.#entries.add(path);
      this.#taken.delete(path);
      this.#texts.set(path, code);
    });
    if (!outdated.length) return;
    if (this.#bundler.reload) return this.#bundler.reload(outdated);
    throw new Error(`another plugin changes ${path} in a way that alters ${outdated[0]}: put tercet before it`);
  }

  /** What becomes of a module that the bundler has loaded. */
  async rewrite(id: string, code: string): Promise<Rewrite | undefined> {
    await this.#work;
    if (isDerived(id) || pathOf(id).startsWith(OWN_FOLDER)) return undefined;
    const inTypegpu = this.#pathInTypegpu(id);
    if (inTypegpu) return this.#hollow(inTypegpu);
    const path = this.#locate(id, code);
    if (!path) return this.#rewriteUnseen(id, code);

    const isSeen = this.compilation.rewrites.has(path);
    const isNewEntry = !isSeen && this.#bundler.isServer && this.#compiles && this.#isProjects(path) && this.isIncluded(path);
    if (isNewEntry || (isSeen && !this.compilation.hasRead(path, code))) await this.#adopt(path, code);
    const rewrite = this.compilation.rewrites.get(path);
    if (!rewrite) return this.#rewriteUnseen(id, code);
    this.#taken.set(path, rewrite);
    return rewrite;
  }

  /** Whether an edit of another file may change what becomes of this module, which a bundler must then not cache. */
  dependsOnOthers(id: string, code: string): boolean {
    const inTypegpu = this.#pathInTypegpu(id);
    if (inTypegpu) return inTypegpu in hollowModules;
    const rewrite = this.compilation.rewrites.get(pathOf(id));
    return rewrite?.code !== undefined || Boolean(rewrite?.diagnostics.length) || MENTIONS_TYPEGPU.test(code);
  }

  #isProjects(path: string): boolean {
    const { cacheFolder } = this.#bundler;
    return !isInPackage(path) && !(cacheFolder && path.startsWith(cacheFolder));
  }

  #pathInTypegpu(id: string): string | undefined {
    const [path, folder] = [pathOf(id), `${this.#typegpu?.folder}/`];
    return path.startsWith(folder) ? path.slice(folder.length) : undefined;
  }

  #hollow(path: string): Rewrite | undefined {
    const code = this.compilation.report.needsGenerator ? undefined : hollowModules[path];
    return code === undefined ? undefined : { code, diagnostics: [] };
  }

  #rewriteUnseen(id: string, code: string): Rewrite | undefined {
    if (!this.isIncluded(withSlashes(id)) || (this.#options.earlyPruning !== false && !MENTIONS_TYPEGPU.test(code))) return undefined;
    const { isClosed, needsGenerator, minifiesMetadata } = this.compilation.report;
    const path = isScriptFile(id) ? pathOf(id) : pathOf(id).replaceAll('\0', '') + (id.match(SCRIPT)?.[0] ?? '.js');
    const mayMissCode = (isClosed && !isInPackage(path)) || (!needsGenerator && NEEDS_GENERATOR.test(code));
    if (mayMissCode && USES_TYPEGPU.test(code))
      throw new Error(`no import from the entries leads to ${id}, so code that it needs may be gone: set \`wholeProgram: false\``);
    return rewriteAlone(path, code, { ...this.#flags, minify: minifiesMetadata });
  }
}
