// `tercet/compiler`: the compiler as functions, for Node, browsers and workers. Errors in the input come back as
// diagnostics. A promise is rejected only for a wrong argument, or if the compiler cannot be loaded or run.
import { call, outputOf, type Request, type Result } from '../engine/call.js';
import { type FileSource, overlay } from './files.js';
import type { ExplainedProgram, GlslCode, Manifest, Program } from './manifest.js';
import { loadEngine, platform, type WasmSource } from './platform.js';

export type { Diagnostic, Output, Result } from '../engine/call.js';
export type * from './manifest.js';
export type { FileSource, WasmSource };

// In the order of their enumerations in tercet.h.
const TARGETS = ['wgsl', 'glsl-es', 'glsl'] as const;
const HOSTS = ['none', 'js', 'c'] as const;
const PLACES = ['auto', 'off'] as const;

export type Target = (typeof TARGETS)[number];

export interface ExplainOptions<T extends Target = Target> {
  /** Files in memory. In Node, any other path is read from the disk. */
  files?: FileSource | undefined;
  /** Only the root, or the top-level GPU function, whose variable has this name. */
  entry?: string | undefined;
  target?: T | undefined;
  /** `off` moves no value to a cheaper stage. */
  place?: (typeof PLACES)[number] | undefined;
  /** Terminal colours in each diagnostic's `text`. */
  color?: boolean | undefined;
}

export interface BuildOptions<T extends Target = Target> extends ExplainOptions<T> {
  minify?: boolean | undefined;
  /** Definitions that stay in the output under their own names. */
  keep?: readonly string[] | undefined;
  /** Adds code that fills the uniforms and draws. */
  host?: (typeof HOSTS)[number] | undefined;
  /** Adds a map for each shader, for `unmap`. */
  map?: boolean | undefined;
  /** Warns where TypeGPU 0.12 computes something else. */
  typegpu?: boolean | undefined;
}

export interface MinifyOptions extends Pick<BuildOptions, 'keep' | 'map' | 'color'> {
  /** The name for diagnostics and the map. */
  file?: string | undefined;
}

export interface BuildResult<Code = string | GlslCode> extends Result {
  manifest: Manifest<Code>;
  /** The manifest's. */
  programs: Program<Code>[];
}

export interface MinifyResult extends Result {
  /** Empty unless `ok`. */
  code: string;
  map: string | undefined;
}

export interface ExplainResult extends Result {
  /** The source with each line's stage in the margin. */
  text: string;
  programs: ExplainedProgram[];
}

function choice(option: string, choices: readonly string[], value: string | undefined): number {
  const index = value === undefined ? 0 : choices.indexOf(value);
  if (index < 0) throw new TypeError(`tercet: \`${option}\` takes ${choices.join('|')}, not \`${value}\``);
  return index;
}

async function run(name: string, inputs: readonly string[], given: BuildOptions): Promise<Result> {
  const options: Request['options'] = {
    entry: given.entry,
    target: choice('target', TARGETS, given.target),
    host: choice('host', HOSTS, given.host),
    place: choice('place', PLACES, given.place),
    minify: Boolean(given.minify),
    map: Boolean(given.map),
    warn_typegpu: Boolean(given.typegpu),
    color: Boolean(given.color),
  };
  const keep = [given.keep ?? []].flat();
  return call(await loadEngine(), { name, inputs, keep, options }, overlay(given.files, platform.disk));
}

/** Loads the compiler now, and from this source if one is given. Otherwise the first call loads the package's own. */
export async function initialize(wasm?: WasmSource): Promise<void> {
  await loadEngine(wasm);
}

/** Compiles every root in these files and in the project files that they import. A root that fails stops no other. */
export async function build<T extends Target = 'wgsl'>(
  paths: string | readonly string[],
  options: BuildOptions<T> = {},
): Promise<BuildResult<T extends 'wgsl' ? string : GlslCode>> {
  const result = await run('build', [paths].flat(), options);
  const manifest = JSON.parse(outputOf(result, 'manifest') ?? '{ "version": 1, "programs": [], "diagnostics": [] }');
  return { ...result, manifest, programs: manifest.programs };
}

/** Minifies WGSL text. */
export async function minify(source: string | Uint8Array, options: MinifyOptions = {}): Promise<MinifyResult> {
  const { file = 'input.wgsl', ...others } = options;
  const result = await run('minify', [file], { ...others, files: { [file]: source } });
  return { ...result, code: outputOf(result, 'shader') ?? '', map: outputOf(result, 'map') };
}

/** Tells in which stage each value of a file's roots is computed. */
export async function explain(path: string, options: ExplainOptions = {}): Promise<ExplainResult> {
  const result = await run('explain', [path], options);
  const { programs = [] } = JSON.parse(outputOf(result, 'report-json') ?? '{}');
  return { ...result, text: outputOf(result, 'report') ?? '', programs };
}

/** Traces the positions and names in a browser's message about a minified shader, given that shader's map. */
export async function unmap(map: string, message: string): Promise<Result & { text: string }> {
  const result = await run('unmap', ['input.map', message], { files: { 'input.map': map } });
  return { ...result, text: outputOf(result, 'report') ?? '' };
}
