// Runs the compiler, which is WebAssembly, on the editor's text. Nothing here runs that text.
import { build, explain, initialize, minify, type BuildResult, type ExplainedProgram } from 'tercet/compiler';
import type { Settings } from './link.ts';
import { FILE, problemsOf, projectOf } from './project.ts';
import type { Compiled, Stage, StagedLine } from './protocol.ts';
import { answer } from './remote.ts';
import { filesOf, sceneOf } from './scene.ts';

interface Job {
  source: string;
  settings: Settings;
}

const STAGES: Stage[] = ['unused', 'constant', 'cpu', 'vertex', 'fragment', 'compute'];

async function timed<Result extends object>(work: () => Promise<Result>) {
  const start = performance.now();
  return { ...(await work()), milliseconds: performance.now() - start };
}

async function listing(text: string, counted = text) {
  const blob = new Blob([counted]);
  const gzipped = await new Response(blob.stream().pipeThrough(new CompressionStream('gzip'))).arrayBuffer();
  return { text, size: blob.size, gzipped: gzipped.byteLength };
}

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
    for (const line of program.lines.filter(({ file }) => file === FILE)) {
      const other = lines.get(line.line);
      if (!other || STAGES.indexOf(other.stage) < STAGES.indexOf(line.stage))
        lines.set(line.line, { ...line, values: values.get(line.line) ?? [] });
    }
  }
  return [...lines.values()];
}

async function compile({ source, settings }: Job): Promise<Compiled> {
  const { view, target, form } = settings;
  const project = await projectOf(source);
  const { programs } = await explain(FILE, { ...project, target });
  const options = { ...project, target, host: view === 'shader' ? 'none' : view } as const;
  const readable = await timed(() => build(FILE, options));
  const problems = await problemsOf(readable.manifest.diagnostics, source);
  if (!readable.programs.length) return { problems };

  const minified = await timed(() => build(FILE, { ...options, minify: true }));
  return {
    problems,
    listings: { readable: await listingOf(readable, view), minified: await listingOf(minified, view) },
    milliseconds: { readable, minified }[form].milliseconds,
    lines: linesOf(programs),
    scene: await sceneOf(project, settings, readable.programs),
  };
}

/** `build` gives the same errors as `minify`, with their help and notes apart. */
async function minifyPasted({ source }: Job): Promise<Compiled> {
  const { ok, code, diagnostics, milliseconds } = await timed(() => minify(source));
  const files = { 'input.wgsl': source };
  const problems = diagnostics.length ? (await build('input.wgsl', { files, minify: true })).manifest.diagnostics : [];
  if (!ok) return { problems };
  return { problems, milliseconds, listings: { readable: await listing(source), minified: await listing(code) } };
}

const methods = { compile, minify: minifyPasted };
export type Compiling = typeof methods;
initialize(new URL('tercet.wasm', import.meta.url)).then(() => answer(methods), reportError);
