// The library as WebAssembly. One instance serves call after call, unless a call breaks off or leaves it large.
import type { Callbacks, Engine } from './call.js';
import { explainStop, Instance } from './instance.js';

const LARGEST_KEPT_MEMORY = 256 << 20; // An instance's memory never shrinks.

/** An instance with the imports of js/native/bridge.h. */
class Library {
  readonly #instance: Instance;
  #callbacks!: Callbacks;
  #answer: string[] = [];
  #lent = 0; // what the last callback gave

  constructor(module: WebAssembly.Module) {
    this.#instance = new Instance(module, (instance) => ({
      readFile: (_host, path, length) => this.#lend(this.#callbacks.readFile(instance.text(path)), length),
      realPath: (_host, path) => this.#lend(this.#callbacks.realPath(instance.text(path))),
      resolveImport: (_host, importer, specifier) =>
        this.#lend(this.#callbacks.resolveImport(instance.text(importer), instance.text(specifier))),
      hasModule: (_host, path, digest) => this.#callbacks.hasModule(instance.text(path), instance.text(digest)),
      answer: (_host, text, length) => void this.#answer.push(instance.text(text, length)),
    }));
  }

  #lend(content: Uint8Array | string | undefined, lengthAddress = 0): number {
    if (content === undefined) return 0;
    this.#instance.exports.free(this.#lent);
    const { address, length } = this.#instance.copyIn(content);
    if (lengthAddress) this.#instance.words(lengthAddress, 1)[0] = length;
    return (this.#lent = address);
  }

  call(words: string[], callbacks: Callbacks): string[] {
    this.#callbacks = callbacks;
    this.#instance.withStrings(words, (list) => this.#instance.exports.call(0, list));
    return this.#answer.splice(0);
  }

  get isWorthKeeping(): boolean {
    return !this.#instance.hasOverflowed && this.#instance.exports.memory.buffer.byteLength <= LARGEST_KEPT_MEMORY;
  }
}

export function wasmEngine(module: WebAssembly.Module): Engine {
  let idle: Library | undefined;
  return (words, callbacks) => {
    const library = idle ?? new Library(module);
    idle = undefined;
    try {
      const answer = library.call(words, callbacks);
      if (library.isWorthKeeping) idle = library;
      return answer;
    } catch (cause) {
      throw explainStop(cause);
    }
  };
}
