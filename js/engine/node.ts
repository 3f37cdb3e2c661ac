// The library and the disk, in Node. A package holds either tercet.wasm or, if it was built without a WebAssembly
// toolchain, tercet.node and a native command.
import type { Stats } from 'node:fs';
import type { Engine, Files } from './call.js';
import { wasmEngine } from './wasm.js';

// An `import` would load all that these export, such as streams, which takes as long as loading the compiler.
export const fs = process.getBuiltinModule('node:fs');
const { fileURLToPath } = process.getBuiltinModule('node:url');
const { sep } = process.getBuiltinModule('node:path');

export const inPackage = (name: string): string => fileURLToPath(new URL(`../${name}`, import.meta.url));

export function compileWasm(): WebAssembly.Module | undefined {
  const path = inPackage('tercet.wasm');
  return fs.existsSync(path) ? new WebAssembly.Module(fs.readFileSync(path)) : undefined;
}

function loadEngine(): Engine {
  const module = compileWasm();
  if (module) return wasmEngine(module);
  const addon = inPackage('tercet.node');
  if (!fs.existsSync(addon)) throw new Error(`tercet: the package is not built: run \`npm install\` in ${inPackage('..')}`);
  return process.getBuiltinModule('node:module').createRequire(import.meta.url)(addon);
}

let loaded: Engine | undefined;

export const nodeEngine: Engine = (words, callbacks) => (loaded ??= loadEngine())(words, callbacks);

/** The library's paths are separated by `/` on every system. */
export const withSlashes = (path: string): string => (sep === '/' ? path : path.replaceAll(sep, '/'));

/** What cannot be read is not there. Most paths are not, and a thrown error costs far more than a `stat`. */
function ifPresent<T>(path: string, read: (status: Stats) => T): T | undefined {
  try {
    const status = fs.statSync(path, { throwIfNoEntry: false });
    return status && read(status);
  } catch {
    return undefined;
  }
}

const LARGEST_FILE = 64 << 20; // as in tercet.h, which refuses a larger one for its size alone

function contentOf(path: string, status: Stats): Uint8Array | undefined {
  if (!status.isFile()) return undefined;
  return status.size > LARGEST_FILE ? Buffer.alloc(LARGEST_FILE + 1) : fs.readFileSync(path);
}

export const disk = {
  readFile: (path: string) => ifPresent(path, (status) => contentOf(path, status)),
  realPath: (path: string) => ifPresent(path, () => withSlashes(fs.realpathSync.native(path))),
} satisfies Files;
