// What `tercet/compiler` runs on. As it starts out this suits browsers and workers; node.ts changes it.
import type { Engine, Files } from '../engine/call.js';
import { wasmEngine } from '../engine/wasm.js';

export type WasmSource = string | URL | Response | BufferSource | WebAssembly.Module;

export const platform: { engine?: Promise<Engine> | undefined; disk?: Files } = {};

async function compileResponse(response: Response): Promise<WebAssembly.Module> {
  if (!response.ok) throw new Error(`tercet: cannot load ${response.url}: status ${response.status}`);
  if (response.headers.get('content-type') === 'application/wasm') return WebAssembly.compileStreaming(response);
  return WebAssembly.compile(await response.arrayBuffer());
}

async function compile(source: WasmSource): Promise<WebAssembly.Module> {
  if (source instanceof WebAssembly.Module) return source;
  if (typeof source === 'string' || source instanceof URL) return compileResponse(await fetch(source));
  return source instanceof Response ? compileResponse(source) : WebAssembly.compile(source);
}

/** A load that fails is tried again by the next call. */
export function loadEngine(source?: WasmSource): Promise<Engine> {
  if (platform.engine && !source) return platform.engine;
  const loading = compile(source ?? new URL('../tercet.wasm', import.meta.url)).then(wasmEngine);
  loading.catch(() => {
    if (platform.engine === loading) platform.engine = undefined;
  });
  return (platform.engine = loading);
}
