// The plugin's calls of the compiler, and what comes of them for each module.
import { call, type Diagnostic, type Files, outputOf, type Request, type Result } from '../engine/call.js';
import { nodeEngine } from '../engine/node.js';

/** What becomes of a module. With no `code` it stays as it is. */
export interface Rewrite {
  code?: string;
  /** Of a source map. */
  mappings?: string;
  diagnostics: Diagnostic[];
}

/** The parts of tc_bundle's report that the plugin acts on: see docs/plugin.md. */
interface Report {
  modules: string[];
  imports: { importer: string; specifier: string; path: string | null }[];
  isClosed: boolean;
  needsGenerator: boolean;
  needsLogging: boolean;
  minifiesMetadata: boolean;
}

const NO_REPORT = { modules: [], imports: [], isClosed: false, needsGenerator: true, needsLogging: true };
const NO_RESULT: Result = { ok: true, outputs: [], diagnostics: [] };

function addOutputs(result: Result, rewriteOf: (path: string) => Rewrite): void {
  for (const { kind, name, text } of result.outputs) {
    if (kind === 'module') rewriteOf(name).code = text;
    if (kind === 'module-map') rewriteOf(name).mappings = text;
  }
}

const oneFile = (path: string, code: string): Files => ({ readFile: (asked) => (asked === path ? code : undefined) });

/** Rewrites a module by itself, which leaves its pipelines to TypeGPU. */
export function rewriteAlone(path: string, code: string, options: Request['options']): Rewrite {
  const result = call(nodeEngine, { name: 'transform', inputs: [path], options }, oneFile(path, code));
  const rewrite = { diagnostics: result.diagnostics };
  addOutputs(result, () => rewrite);
  return rewrite;
}

/** WGSL is checked even when it stays as it is, so that production holds no surprise. */
export function rewriteWgsl(path: string, code: string, minifies: boolean): Rewrite {
  const result = call(nodeEngine, { name: 'minify', inputs: [path] }, oneFile(path, code));
  const text = minifies ? (outputOf(result, 'shader') ?? code) : code;
  return { code: `export default ${JSON.stringify(text)};\n`, diagnostics: result.diagnostics };
}

export class Compilation {
  readonly report: Report;
  /** The totals, then a line for each pipeline. */
  readonly lines: string[];
  /** Every path that was asked for, with what it held. */
  readonly sources = new Map<string, Uint8Array | string | undefined>();
  /** For every module that was seen. */
  readonly rewrites = new Map<string, Rewrite>();
  /** By which the compiler tells that a module would come out as it does here. */
  readonly #digests = new Map<string, string>();

  /** Modules that would come out as they did in `previous` are taken from there. */
  constructor(entries: string[], files: Files, options: Request['options'], previous?: Compilation) {
    const readFile = (path: string) => this.sources.set(path, files.readFile(path)).get(path);
    const hasModule = (path: string, digest: string) => previous !== undefined && this.#reuse(previous, path, digest);
    const request = { name: 'bundle', inputs: entries, options };
    const result = entries.length ? call(nodeEngine, request, { ...files, readFile, hasModule }) : NO_RESULT;
    const fallback = { ...NO_REPORT, minifiesMetadata: options?.['minify'] };
    this.report = { ...fallback, ...JSON.parse(outputOf(result, 'report-json') ?? '{}') };
    this.lines = outputOf(result, 'report')?.trimEnd().split('\n') ?? [];

    for (const path of [...entries, ...this.report.modules])
      if (!this.rewrites.has(path)) this.rewrites.set(path, { diagnostics: [] });
    addOutputs(result, (path) => this.rewrites.get(path)!);
    for (const { kind, name, program } of result.outputs) if (kind === 'module' && program) this.#digests.set(name, program);
    // A bundler shows a message with a module, so the first entry takes those that are about none.
    for (const diagnostic of result.diagnostics)
      (this.rewrites.get(diagnostic.file ?? '') ?? this.rewrites.get(entries[0]!)!).diagnostics.push(diagnostic);
  }

  #reuse(previous: Compilation, path: string, digest: string): boolean {
    if (previous.#digests.get(path) !== digest) return false;
    this.#digests.set(path, digest);
    this.rewrites.set(path, { ...previous.rewrites.get(path), diagnostics: [] });
    return true;
  }

  /** Whether the compiler read this text there, but for what bundlers strip on loading. */
  hasRead(path: string, code: string): boolean {
    const bare = (text = '') => text.replace(/^\/\/# sourceMappingURL=.*/gm, '').trim();
    const source = this.sources.get(path)?.toString();
    return source === code || bare(source) === bare(code);
  }
}
