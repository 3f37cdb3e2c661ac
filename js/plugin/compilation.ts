// The plugin's calls of the compiler, and what comes of them for each module.
import { call, type Diagnostic, type Files, outputOf, type Request, type Result } from '../engine/call.js';
import { disk, nodeEngine } from '../engine/node.js';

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
  minifiesMetadata: boolean;
}

function addOutputs(result: Result, rewriteOf: (path: string) => Rewrite): void {
  for (const { kind, name, text } of result.outputs) {
    if (kind === 'module') rewriteOf(name).code = text;
    if (kind === 'module-map') rewriteOf(name).mappings = text;
  }
}

const oneFile = (path: string, code: string): Files => ({ ...disk, readFile: (asked) => (asked === path ? code : undefined) });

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

  constructor(entries: string[], files: Files, options: Request['options']) {
    const readFile = (path: string) => this.sources.set(path, files.readFile(path)).get(path);
    const request = { name: 'bundle', inputs: entries, options };
    const result = entries.length ? call(nodeEngine, request, { ...files, readFile }) : { ok: true, outputs: [], diagnostics: [] };
    const nothing = { modules: entries, imports: [], isClosed: false, needsGenerator: true, minifiesMetadata: options?.['minify'] };
    this.report = { ...nothing, ...JSON.parse(outputOf(result, 'report-json') ?? '{}') };
    this.lines = outputOf(result, 'report')?.trimEnd().split('\n') ?? [];

    for (const path of [...entries, ...this.report.modules]) this.rewrites.set(path, { diagnostics: [] });
    addOutputs(result, (path) => this.rewrites.get(path)!);
    // A bundler shows a message with a module, so the first entry takes those that are about none.
    for (const diagnostic of result.diagnostics)
      (this.rewrites.get(diagnostic.file ?? '') ?? this.rewrites.get(entries[0]!)!).diagnostics.push(diagnostic);
  }

  /** Whether the compiler read this text there, but for what bundlers strip on loading. */
  hasRead(path: string, code: string): boolean {
    const bare = (text = '') => text.replace(/^\/\/# sourceMappingURL=.*/gm, '').trim();
    const source = this.sources.get(path)?.toString();
    return source === code || bare(source) === bare(code);
  }
}
