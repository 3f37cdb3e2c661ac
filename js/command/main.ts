#!/usr/bin/env node
// The package's `tercet` command. It is cli/ itself: as WebAssembly, or native in a package that was built so.
import { explainStop, Instance } from '../engine/instance.js';
import { compileWasm, inPackage, withSlashes } from '../engine/node.js';
import { systemOf } from './system.js';

const FAILED = 2;

function fail(error: unknown): never {
  console.error(`tercet: error: ${(error as Error).message.replace(/^tercet: /, '')}`);
  process.exit(FAILED);
}

function runWasm(module: WebAssembly.Module, words: string[]): void {
  try {
    const instance = new Instance(module, systemOf);
    instance.withStrings(['tercet', ...words], (list) => instance.exports.command(words.length + 1, list));
  } catch (error) {
    fail(explainStop(error));
  }
}

async function runNative(words: string[]): Promise<void> {
  const { spawn } = await import('node:child_process');
  const child = spawn(inPackage('tercet'), words, { stdio: 'inherit' });
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) process.once(signal, () => child.kill(signal));
  child.on('error', fail);
  child.on('exit', (status, signal) => (signal ? process.kill(process.pid, signal) : process.exit(status)));
}

const module = compileWasm();
if (module) runWasm(module, process.argv.slice(2).map(withSlashes));
else await runNative(process.argv.slice(2));
