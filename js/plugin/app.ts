// The app that a bundler is working on. A pipeline's shader depends on modules that the bundler has yet to reach, so
// the compiler reads the whole app first, from its entries, and the bundler's hook then only looks each module up.
// When the bundler brings a module that the compiler saw otherwise, or not at all, the app is compiled again.
import { dirname } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { disk, inPackage, withSlashes } from '../engine/node.js';
import type { Bundler } from './bundler.js';
import { Compilation, type Rewrite, rewriteAlone } from './compilation.js';
import { hollowModules } from './hollow.js';
import type { Options } from './options.js';
import { filterOf, isDerived, isInPackage, isScriptFile, pathOf, SCRIPT } from './paths.js';
import { findTypegpu, SUPPORTED_VERSIONS, type Typegpu } from './typegpu.js';
import { View } from './view.js';

const OWN_FOLDER = withSlashes(inPackage(''));
const MENTIONS_TYPEGPU = /["']use gpu["']|t(ype)?gpu|["']tercet["'/]/;
const USES_TYPEGPU = /["']use gpu["']|["'](@?typegpu|tercet)["'/]/;
const NEEDS_GENERATOR = /\bcreate\w*Pipeline\b|\btgpu\.resolve/;

export class App {
  readonly minifies: boolean;
  /** To be shown with the next module. */
  readonly warnings: string[] = [];
  compilation: Compilation;

  readonly #bundler: Bundler;
  readonly #options: Options;
  readonly #isIncluded: (id: string) => boolean;
  readonly #view: View;
  /** What the bundler has been given. */
  readonly #taken = new Map<string, Rewrite>();
  #typegpu: Typegpu | undefined;
  #work: Promise<unknown>;

  constructor(bundler: Bundler, options: Options) {
    this.#bundler = bundler;
    this.#options = options;
    this.#isIncluded = filterOf(options);
    this.#view = new View(bundler, this.#isIncluded);
    this.minifies = options.minify ?? (options.unstable_obfuscate || bundler.isProduction);
    this.compilation = new Compilation([], this.#view.files, this.#flags);
    this.#work = this.#start();
  }

  /** Settles when no compilation is under way. */
  get ready(): Promise<unknown> {
    return this.#work;
  }

  // ---- Compiling

  async #start(): Promise<void> {
    await this.#view.findEntries();
    await this.#checkTypegpu();
    await this.#compile();
    const { lines } = this.compilation;
    const shown = { none: [], totals: lines.slice(0, 1), pipelines: lines }[this.#options.report ?? 'totals'];
    if (shown?.length) this.#bundler.print(shown.join('\n'));
  }

  async #checkTypegpu(): Promise<void> {
    const [importer = `${withSlashes(this.#bundler.root)}/index.js`] = this.#view.entries;
    this.#typegpu = findTypegpu(await this.#bundler.resolve('typegpu', importer), dirname(importer));
    if (!this.#typegpu || this.#compiles) return;
    this.warnings.push(
      `typegpu ${this.#typegpu.version} is not supported, so every shader is left to TypeGPU. ` +
        `The supported versions are ${SUPPORTED_VERSIONS.join(', ')}.`,
    );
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
      has_unseen_modules: this.#options.wholeProgram === false || this.#view.hasUnseenModules,
    };
  }

  async #compile(): Promise<void> {
    if (!this.#compiles) return;
    const { entries, files } = this.#view;
    do this.compilation = new Compilation(entries, files, this.#flags, this.compilation);
    while (await this.#view.correctImports(this.compilation));
  }

  /** Makes a change and compiles again, after any compilation that is under way. Gives the modules that it outdates. */
  #recompile(change: () => void): Promise<string[]> {
    const outdated = this.#work.then(async () => {
      change();
      await this.#compile();
      return [...this.#taken.keys()].filter((path) => this.#isOutdated(path));
    });
    this.#work = outdated.catch(() => {});
    return outdated;
  }

  #isOutdated(path: string): boolean {
    const rewrite = this.compilation.rewrites.get(path);
    return rewrite !== undefined && !isDeepStrictEqual(rewrite, this.#taken.get(path));
  }

  /** For a server: takes note that a file was changed, made or removed. Gives the modules that this outdates. */
  async update(path: string): Promise<string[]> {
    await this.#work;
    return this.compilation.sources.has(path) ? this.#recompile(() => this.#view.forget(path)) : [];
  }

  // ---- Handing modules over

  /** What becomes of a module that the bundler has loaded. */
  async rewrite(id: string, code: string): Promise<Rewrite | undefined> {
    await this.#work;
    if (isDerived(id) || pathOf(id).startsWith(OWN_FOLDER)) return undefined;
    const inTypegpu = this.#pathInTypegpu(id);
    if (inTypegpu) return this.#hollow(inTypegpu);
    const path = this.#locate(id, code);
    if (!path) return this.#rewriteUnseen(id, code);

    const isSeen = this.compilation.rewrites.has(path);
    const isNew = isSeen ? !this.compilation.hasRead(path, code) : this.#mayBecomeEntry(path);
    if (isNew && isSeen && this.#view.doubts(path, code)) return this.#askAgain(path);
    if (isNew) await this.#adopt(path, code);
    const rewrite = this.compilation.rewrites.get(path);
    if (rewrite) this.#taken.set(path, rewrite);
    return rewrite ?? this.#rewriteUnseen(id, code);
  }

  /** Whether an edit of another file may change what becomes of this module, which a bundler must then not cache. */
  dependsOnOthers(id: string, code: string): boolean {
    const inTypegpu = this.#pathInTypegpu(id);
    if (inTypegpu) return inTypegpu in hollowModules;
    const rewrite = this.compilation.rewrites.get(pathOf(id));
    return rewrite?.code !== undefined || Boolean(rewrite?.diagnostics.length) || MENTIONS_TYPEGPU.test(code);
  }

  /** The path under which the compiler knows a module, or would. An inline script is known by its text. */
  #locate(id: string, code: string): string | undefined {
    const { inlineScripts = [] } = this.#bundler;
    if (!isScriptFile(id)) return [...inlineScripts].find(([, text]) => text.trim() === code.trim())?.[0];
    const path = pathOf(id);
    return this.compilation.rewrites.has(path) || isInPackage(path) ? path : (disk.realPath(path) ?? path);
  }

  /** Only a server can take back the modules that a new entry changes. */
  #mayBecomeEntry(path: string): boolean {
    const { isServer, cacheFolder } = this.#bundler;
    const isProjects = !isInPackage(path) && !(cacheFolder && path.startsWith(cacheFolder));
    return isServer && isProjects && this.#compiles && this.#isIncluded(path);
  }

  /** Until the server has loaded the module again, it gets what the compiler made of the file. */
  #askAgain(path: string): Rewrite {
    this.#bundler.reload?.([path]);
    return { code: String(this.compilation.sources.get(path)), ...this.compilation.rewrites.get(path)! };
  }

  async #adopt(path: string, code: string): Promise<void> {
    const outdated = await this.#recompile(() => {
      if (!this.compilation.rewrites.has(path)) this.#view.addEntry(path);
      this.#view.setText(path, code);
      this.#taken.delete(path);
    });
    if (!outdated.length) return;
    if (this.#bundler.reload) return this.#bundler.reload(outdated);
    throw new Error(`another plugin changes ${path} in a way that alters ${outdated[0]}: put tercet before it`);
  }

  #pathInTypegpu(id: string): string | undefined {
    const [path, folder] = [pathOf(id), `${this.#typegpu?.folder}/`];
    return path.startsWith(folder) ? path.slice(folder.length) : undefined;
  }

  #hollow(path: string): Rewrite | undefined {
    const hollow = hollowModules[path];
    const code = hollow && !this.compilation.report[hollow.unless] ? hollow.code : undefined;
    return code === undefined ? undefined : { code, diagnostics: [] };
  }

  #rewriteUnseen(id: string, code: string): Rewrite | undefined {
    const isPruned = this.#options.earlyPruning !== false && !MENTIONS_TYPEGPU.test(code);
    if (isPruned || !this.#isIncluded(withSlashes(id))) return undefined;
    const { isClosed, needsGenerator, minifiesMetadata } = this.compilation.report;
    const path = isScriptFile(id) ? pathOf(id) : pathOf(id).replaceAll('\0', '') + (id.match(SCRIPT)?.[0] ?? '.js');
    const mayMissCode = (isClosed && !isInPackage(path)) || (!needsGenerator && NEEDS_GENERATOR.test(code));
    if (mayMissCode && USES_TYPEGPU.test(code))
      throw new Error(
        `no import from the entries leads to ${id}, so code that it needs may be gone: set \`wholeProgram: false\``,
      );
    return rewriteAlone(path, code, { ...this.#flags, minify: minifiesMetadata });
  }
}
