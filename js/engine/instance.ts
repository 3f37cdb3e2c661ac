// A running copy of the WebAssembly module, and the passing of text through its memory.

interface Exports {
  memory: WebAssembly.Memory;
  __indirect_function_table: WebAssembly.Table;
  _initialize(): void;
  malloc(size: number): number;
  free(address: number): void;
  call(host: number, words: number): void;
  command(count: number, words: number): void;
}

/** What C may call, by name. */
export type Imports = Record<string, (...numbers: number[]) => number | boolean | void>;

/** Thrown through C's frames in place of `longjmp`: see src/base/heap.c. */
const ESCAPE = Symbol('escape');

const [WORK_ESCAPED, WORK_DONE, WORK_OVERFLOWED] = [0, 1, 2];

const isOverflow = (thrown: unknown) => thrown instanceof Error && /call stack|too much recursion/.test(thrown.message);

/** Words for a trap. Any other error has its own. */
export function explainStop(cause: unknown): unknown {
  if (!(cause instanceof WebAssembly.RuntimeError)) return cause;
  return new Error(`tercet: the compiler stopped on a fault of its own (${cause.message})`, { cause });
}

function raise(thrown: unknown): never {
  throw thrown;
}

const encoder = new TextEncoder();
const decoder = new TextDecoder('utf-8', { ignoreBOM: true });

export class Instance {
  readonly exports: Exports;
  /** The stack may have ended anywhere, inside `malloc` too, so the instance should then serve no other call. */
  hasOverflowed = false;

  /** The library and the command share one module, and each gives only the imports that it uses. */
  constructor(module: WebAssembly.Module, importsOf: (instance: Instance) => Imports) {
    const given: Imports = {
      ...importsOf(this),
      guard: (work, user) => this.#guard(work, user),
      escape: () => raise(ESCAPE),
    };
    const imports: Record<string, Imports> = {};
    for (const { module: group, name } of WebAssembly.Module.imports(module))
      (imports[group] ??= {})[name] = given[name] ?? (() => raise(new Error(`tercet: there is no \`${name}\` here`)));
    this.exports = new WebAssembly.Instance(module, imports).exports as unknown as Exports;
    this.exports._initialize();
  }

  #guard(work: number, user: number): number {
    try {
      this.exports.__indirect_function_table.get(work)(user);
      return WORK_DONE;
    } catch (thrown) {
      if (thrown === ESCAPE) return WORK_ESCAPED;
      if (!isOverflow(thrown)) throw thrown;
      this.hasOverflowed = true;
      return WORK_OVERFLOWED;
    }
  }

  /** Valid until the memory next grows. Addresses arrive signed. */
  bytes(address: number, length?: number): Uint8Array {
    return new Uint8Array(this.exports.memory.buffer, address >>> 0, length);
  }

  words(address: number, count: number): Uint32Array {
    return new Uint32Array(this.exports.memory.buffer, address >>> 0, count);
  }

  text(address: number, length = this.bytes(address).indexOf(0)): string {
    return decoder.decode(this.bytes(address, length));
  }

  allocate(size: number): number {
    return this.exports.malloc(size) || raise(new Error('tercet: out of memory'));
  }

  /** Copies this into new memory, with a NUL after it. */
  copyIn(content: Uint8Array | string): { address: number; length: number } {
    const bytes = typeof content === 'string' ? encoder.encode(content) : content;
    const address = this.allocate(bytes.length + 1);
    const copy = this.bytes(address, bytes.length + 1);
    copy.set(bytes);
    copy[bytes.length] = 0;
    return { address, length: bytes.length };
  }

  /** Lends C a list of strings that ends with NULL. */
  withStrings(strings: string[], use: (list: number) => void): void {
    const addresses = [...strings.map((string) => this.copyIn(string).address), 0];
    const list = this.allocate(4 * addresses.length);
    this.words(list, addresses.length).set(addresses);
    use(list);
    for (const address of [list, ...addresses]) this.exports.free(address);
  }
}
