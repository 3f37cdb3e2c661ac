// The library as WebAssembly. One instance serves call after call, unless a call breaks off or leaves it large.
import type { Engine, Files } from './call.js';
import { explainStop, Instance } from './instance.js';

const LARGEST_KEPT_MEMORY = 256 << 20; // An instance's memory never shrinks.

/** An instance with the imports of js/native/bridge.h. */
class Library {
  readonly #instance: Instance;
  #files!: Files;
  #answer: string[] = [];
  #lent = 0; // what the last callback gave

  constructor(module: WebAssembly.Module) {
    this.#instance = new Instance(module, (instance) => ({
      readFile: (_host, path, length) => this.#lend(this.#files.readFile(instance.text(path)), length),
      realPath: (_host, path) => this.#lend(this.#files.realPath(instance.text(path))),
      resolveImport: (_host, importer, specifier) =>
        this.#lend(this.#files.resolveImport(instance.text(importer), instance.text(specifier))),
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

  call(words: string[], files: Files): string[] {
    this.#files = files;
    this.#instance.withStrings(words, (list) => this.#instance.exports.call(0, list));
    return this.#answer.splice(0);
  }

  get memorySize(): number {
    return this.#instance.exports.memory.buffer.byteLength;
  }
}

export function wasmEngine(module: WebAssembly.Module): Engine {
  let idle: Library | undefined;
  return (words, files) => {
    const library = idle ?? new Library(module);
    idle = undefined;
    try {
      const answer = library.call(words, files);
      if (library.memorySize <= LARGEST_KEPT_MEMORY) idle = library;
      return answer;
    } catch (cause) {
      throw explainStop(cause);
    }
  };
}
