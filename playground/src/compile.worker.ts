// Runs the compiler, which is WebAssembly, on the editor's text. Nothing here runs that text.
import { build, explain, initialize, minify, type BuildResult, type ExplainedProgram, type Program } from 'tercet/compiler';
import { supplierOf } from './camera.ts';
import type { Settings } from './link.ts';
import type { Api, Compiled, Problem, Scene, Stage, StagedLine } from './protocol.ts';
import { answer } from './remote.ts';

interface Job {
  source: string;
  settings: Settings;
}

const FILE = 'shader.ts';
const STAGES: Stage[] = ['unused', 'constant', 'cpu', 'vertex', 'fragment', 'compute'];
const TARGETS = { webgpu: 'wgsl', webgl: 'glsl-es' } as const;

const LOOKS_LIKE_WGSL = /^\s*(@\w+(\(.*?\))?\s*)*fn \w+\(/m;

async function timed<Result extends object>(work: () => Promise<Result>) {
  const start = performance.now();
  return { ...(await work()), milliseconds: performance.now() - start };
}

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

async function drawableOf({ source, settings }: Job, { name, targets }: Program, api: Api) {
  if (targets.length > 1 || targets[0]!.type !== 'vec4f')
    return { api, refusal: `the page shows one \`vec4f\` colour, not ${targets.map(({ type }) => `a \`${type}\``).join(' and ')}` };
  const options = { files: { [FILE]: source }, target: TARGETS[api], host: 'js', minify: settings.form === 'minified' } as const;
  const result = await build(FILE, options);
  const program = result.programs.find((other) => other.name === name);
  const module = filesOf(result, 'host').find((file) => program?.files.includes(file.name));
  if (program && module) return { api, module: module.text, ...program };
  return { api, refusal: result.diagnostics.find(({ severity }) => severity === 'error')!.message };
}

/** The uniform buffers that the page has values for. Only the shader tells their types. */
async function suppliedBuffers({ source }: Job, { name, bindings }: Program) {
  if (!bindings.some(({ kind }) => kind === 'uniform')) return [];
  const { programs } = await build(FILE, { files: { [FILE]: source } });
  const declared = programs.find((other) => other.name === name)?.code.matchAll(/var<uniform> (\w+): (\w+);/g) ?? [];
  return Array.from(declared, (match) => ({ name: match[1]!, type: match[2]!, initial: [] })).filter(supplierOf);
}

/** Of the first program that writes a colour. WGSL falls back on WebGL, but GLSL is only ever drawn there. */
async function sceneOf(job: Job, { programs }: BuildResult, explained: ExplainedProgram[]): Promise<Scene | undefined> {
  const drawn = programs.find(({ kind, targets }) => kind === 'render' && targets.length);
  if (!drawn) return undefined;
  const apis: Api[] = job.settings.target === 'wgsl' ? ['webgpu', 'webgl'] : ['webgl'];
  const inputs = [...(explained.find(({ name }) => name === drawn.name)?.inputs ?? []), ...(await suppliedBuffers(job, drawn))];
  return {
    drawables: await Promise.all(apis.map((api) => drawableOf(job, drawn, api))),
    inputs: [...new Map(inputs.map((input) => [input.name, input])).values()],
  };
}

async function withHintOfWgsl(problems: Problem[], { source }: Job) {
  const isWgsl = LOOKS_LIKE_WGSL.test(source) && (await minify(source)).ok;
  return isWgsl ? [{ ...problems[0]!, message: 'this is WGSL, not TypeScript', help: 'paste it under “Minify WGSL”' }] : problems;
}

async function compile(job: Job): Promise<Compiled> {
  const { view, target, form } = job.settings;
  const given = { files: { [FILE]: job.source }, target };
  const host = view === 'shader' ? 'none' : view;
  const { programs } = await explain(FILE, given); // first, so that the times leave out the browser's compiling of the compiler
  const readable = await timed(() => build(FILE, { ...given, host }));
  const problems = readable.manifest.diagnostics;
  if (!readable.programs.length) return { problems: await withHintOfWgsl(problems, job) };

  const minified = await timed(() => build(FILE, { ...given, host, minify: true }));
  return {
    problems,
    listings: { readable: await listingOf(readable, view), minified: await listingOf(minified, view) },
    milliseconds: { readable, minified }[form].milliseconds,
    lines: linesOf(programs),
    scene: await sceneOf(job, readable, programs),
  };
}

/** `build` gives the same errors as `minify`, with their help and notes apart. */
async function minifyPasted({ source }: Job): Promise<Compiled> {
  const { ok, code, diagnostics, milliseconds } = await timed(() => minify(source));
  const problems = diagnostics.length ? (await build('input.wgsl', { files: { 'input.wgsl': source }, minify: true })).manifest.diagnostics : [];
  return ok ? { problems, milliseconds, listings: { readable: await listing(source), minified: await listing(code) } } : { problems };
}

const methods = { compile, minify: minifyPasted };
export type Compiling = typeof methods;
initialize(new URL('tercet.wasm', import.meta.url)).then(() => answer(methods), reportError);
