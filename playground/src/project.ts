// The editor's text as a project for the compiler: one file, and the libraries that it imports.
import { build, minify, type ManifestDiagnostic } from 'tercet/compiler';
import type { Problem } from './protocol.ts';

/** build.mjs copies these packages to packages/. They are only ever read by the compiler. */
declare const LIBRARIES: string[];

export interface Project {
  files: Record<string, string>;
  entry?: string | undefined;
}

export const FILE = 'shader.ts';

const LOOKS_LIKE_WGSL = /^\s*(@\w+(\(.*?\))?\s*)*fn \w+\(/m;

const fetched = new Map<string, string>();

async function fetchLibraries(source: string) {
  const mentioned = LIBRARIES.filter((name) => source.includes(name));
  const paths = mentioned.flatMap((name) => [`${name}/package.json`, `${name}/index.mjs`]);
  for (const path of paths.filter((each) => !fetched.has(each))) {
    const response = await fetch(new URL(`packages/${path}`, import.meta.url));
    if (!response.ok) throw new Error(`\`${path}\` could not be loaded`);
    fetched.set(path, await response.text());
  }
  return Object.fromEntries(paths.map((path) => [`node_modules/${path}`, fetched.get(path)!]));
}

function lastGpuFunction(source: string) {
  const before = source.slice(0, Math.max(0, source.lastIndexOf('use gpu'), source.lastIndexOf('tgpu.fn(')));
  return [...before.matchAll(/^(?:export )?(?:function|const) (\w+)/gm)].at(-1)?.[1];
}

/** Where the source has no root, its last GPU function is compiled. */
export async function projectOf(source: string): Promise<Project> {
  const files = { [FILE]: source, ...(await fetchLibraries(source)) };
  const { ok, programs } = await build(FILE, { files });
  return { files, entry: ok && !programs.length ? lastGpuFunction(source) : undefined };
}

/** What is in a library has no place in the editor. */
const placed = <Said extends { file: string | null }>(said: Said) => (said.file === FILE ? said : { ...said, line: 0 });

function helpOnThePage({ message, help, notes = [] }: ManifestDiagnostic) {
  if (message === 'there is nothing to compile') return "export a `renderFn`, make a pipeline, or write a `'use gpu'` function";
  const isMissing = notes.some((note) => note.message.includes('does not resolve'));
  return isMissing ? `the page has only ${['typegpu', 'tercet', ...LIBRARIES].map((name) => `\`${name}\``).join(', ')}` : help;
}

export async function problemsOf(diagnostics: ManifestDiagnostic[], source: string): Promise<Problem[]> {
  const isWgsl = diagnostics.length && LOOKS_LIKE_WGSL.test(source) && (await minify(source)).ok;
  if (isWgsl) return [{ ...diagnostics[0]!, message: 'this is WGSL, not TypeScript', help: 'paste it under “Minify WGSL”' }];
  return diagnostics.map((each) => ({ ...placed(each), notes: each.notes?.map(placed) ?? [], help: helpOnThePage(each) ?? '' }));
}
