// Runs the compiler, which is WebAssembly, on the editor's text. Nothing here runs that text.
import { build, explain, initialize, minify, type BuildResult, type ExplainedProgram } from 'tercet/compiler';
import type { Settings } from './link.ts';
import type { Api, Compiled, Scene, Stage, StagedLine } from './protocol.ts';
import { answer } from './remote.ts';

interface Job {
  source: string;
  settings: Settings;
}

const FILE = 'shader.ts';
const STAGES: Stage[] = ['unused', 'constant', 'cpu', 'vertex', 'fragment', 'compute'];
const TARGETS = { webgpu: 'wgsl', webgl: 'glsl-es' } as const;

async function listing(text: string, counted = text) {
  const blob = new Blob([counted]);
  const gzipped = await new Response(blob.stream().pipeThrough(new CompressionStream('gzip'))).arrayBuffer();
  return { text, size: blob.size, gzipped: gzipped.byteLength };
}

const filesOf = ({ outputs }: BuildResult, kind: string) => outputs.filter((file) => file.kind === kind && !file.name.endsWith('.d.ts'));

/** Several files get a heading each, which is not counted. */
async function listingOf(result: BuildResult, view: Settings['view']) {
  const files = filesOf(result, view === 'shader' ? 'shader' : 'host');
  const shown = files.map(({ name, text }) => (files.length > 1 ? `// ${name}\n${text.trimEnd()}\n` : text));
  return listing(shown.join('\n'), files.map(({ text }) => text).join(''));
}

/** A line that several programs share has the latest of their stages. */
function linesOf(programs: ExplainedProgram[]) {
  const lines = new Map<number, StagedLine>();
  for (const program of programs) {
    const values = Map.groupBy(program.values, ({ line }) => line);
    for (const line of program.lines) {
      const other = lines.get(line.line);
      if (!other || STAGES.indexOf(other.stage) < STAGES.indexOf(line.stage))
        lines.set(line.line, { ...line, values: values.get(line.line) ?? [] });
    }
  }
  return [...lines.values()];
}

async function drawableOf({ source, settings }: Job, name: string, api: Api) {
  const options = { files: { [FILE]: source }, target: TARGETS[api], host: 'js', minify: settings.form === 'minified' } as const;
  const result = await build(FILE, options);
  const program = result.programs.find((other) => other.name === name);
  const module = filesOf(result, 'host').find((file) => program?.files.includes(file.name));
  if (program && module) return { api, module: module.text, ...program };
  return { api, refusal: result.diagnostics.find(({ severity }) => severity === 'error')!.message };
}

/** Of the first program that writes a colour. WGSL falls back on WebGL, but GLSL is only ever drawn there. */
async function sceneOf(job: Job, { programs }: BuildResult, explained: ExplainedProgram[]): Promise<Scene | undefined> {
  const drawn = programs.find(({ kind, targets }) => kind === 'render' && targets.length);
  if (!drawn) return undefined;
  const apis: Api[] = job.settings.target === 'wgsl' ? ['webgpu', 'webgl'] : ['webgl'];
  const inputs = explained.find(({ name }) => name === drawn.name)?.inputs ?? [];
  return {
    drawables: await Promise.all(apis.map((api) => drawableOf(job, drawn.name, api))),
    inputs: [...new Map(inputs.map((input) => [input.name, input])).values()],
  };
}

async function compile(job: Job): Promise<Compiled> {
  const { view, target } = job.settings;
  const given = { files: { [FILE]: job.source }, target };
  const host = view === 'shader' ? 'none' : view;
  const readable = await build(FILE, { ...given, host });
  const problems = readable.manifest.diagnostics;
  if (!readable.programs.length) return { problems };

  const minified = await build(FILE, { ...given, host, minify: true });
  const { programs } = await explain(FILE, given);
  return {
    problems,
    listings: { readable: await listingOf(readable, view), minified: await listingOf(minified, view) },
    lines: linesOf(programs),
    scene: await sceneOf(job, readable, programs),
  };
}

/** `build` gives the same errors as `minify`, with their help and notes apart. */
async function minifyPasted({ source }: Job): Promise<Compiled> {
  const { ok, code, diagnostics } = await minify(source);
  const problems = diagnostics.length ? (await build('input.wgsl', { files: { 'input.wgsl': source }, minify: true })).manifest.diagnostics : [];
  return ok ? { problems, listings: { readable: await listing(source), minified: await listing(code) } } : { problems };
}

const methods = { compile, minify: minifyPasted };
export type Compiling = typeof methods;
initialize(new URL('tercet.wasm', import.meta.url)).then(() => answer(methods), reportError);
