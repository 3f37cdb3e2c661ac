// One call of the C library, whichever way it is loaded. The other end is js/native/bridge.c.

/** Where the compiler gets its files. It resolves imports by trying paths, so most questions find nothing. */
export interface Callbacks {
  readFile(path: string): Uint8Array | string | undefined;
  /** The absolute path with links followed. */
  realPath(path: string): string | undefined;
  /** These two are for tc_bundle: see `resolve_import` and `has_module` in tercet.h. */
  resolveImport(importer: string, specifier: string): string | undefined;
  hasModule(path: string, digest: string): boolean;
}

export type Files = Pick<Callbacks, 'readFile'> & Partial<Callbacks>;

/** The library, as WebAssembly or as a Node addon. */
export type Engine = (words: string[], callbacks: Callbacks) => string[];

// In the order of tc_output_kind.
const OUTPUT_KINDS = ['shader', 'host', 'map', 'ir', 'manifest', 'report', 'report-json', 'module', 'module-map'] as const;

export interface Output {
  kind: (typeof OUTPUT_KINDS)[number];
  /** A file name with no folder, safe to create, and unlike the result's other ones. */
  name: string;
  /** The root's name, or null for an output that covers all roots. */
  program: string | null;
  text: string;
}

export interface Diagnostic {
  severity: 'error' | 'warning';
  /** Null when it has no position. */
  file: string | null;
  /** From 1. */
  line: number;
  /** From 1, in UTF-16 units. */
  column: number;
  message: string;
  /** As the command prints it: with the source line, notes and help. */
  text: string;
}

export interface Result {
  /** False if there is any error. The outputs are then those of the roots that had none. */
  ok: boolean;
  outputs: Output[];
  diagnostics: Diagnostic[];
}

export interface Request {
  name: string;
  inputs: readonly string[];
  keep?: readonly string[] | undefined;
  /** Fields of tc_options, with enumerators as numbers. */
  options?: Record<string, string | number | boolean | undefined> | undefined;
}

function wordsOf({ name, inputs, keep = [], options = {} }: Request): string[] {
  const words = [name, ...inputs.flatMap((input) => ['input', input]), ...keep.flatMap((kept) => ['keep', kept])];
  for (const [field, value] of Object.entries(options)) if (value !== undefined) words.push(field, String(value));
  for (const word of words)
    if (typeof word !== 'string' || word.includes('\0'))
      throw new TypeError(`tercet: a path or a name must be a string without NUL, not ${JSON.stringify(word)}`);
  return words;
}

function resultOf(answer: string[]): Result {
  let position = 0;
  const text = () => answer[position++]!;
  const number = () => Number(text());
  const result: Result = { ok: number() === 0, outputs: [], diagnostics: [] };
  while (position < answer.length) {
    const tag = text() as 'output' | Diagnostic['severity'];
    if (tag === 'output') {
      result.outputs.push({ kind: OUTPUT_KINDS[number()]!, name: text(), program: text() || null, text: text() });
    } else {
      const place = { file: text() || null, line: number(), column: number() };
      result.diagnostics.push({ severity: tag, ...place, message: text(), text: text() });
    }
  }
  return result;
}

const NO_ANSWERS = { realPath: () => undefined, resolveImport: () => undefined, hasModule: () => false };

export const call = (engine: Engine, request: Request, files: Files): Result =>
  resultOf(engine(wordsOf(request), { ...NO_ANSWERS, ...files }));

export const outputOf = (result: Result, kind: Output['kind']): string | undefined =>
  result.outputs.find((output) => output.kind === kind)?.text;
