// Files that the caller holds in memory, in front of the disk if there is one.
import type { Files } from '../engine/call.js';

/** Each file's content by its path, or a function that gives it. */
export type FileSource =
  | Readonly<Record<string, string | Uint8Array>>
  | ((path: string) => string | Uint8Array | null | undefined);

/** Without `.`, doubled slashes, or a `..` that can be undone. */
function normalise(path: string): string {
  const parts: string[] = [];
  for (const part of path.split('/')) {
    if (part === '..' && parts.length && parts.at(-1) !== '..') parts.pop();
    else if (part && part !== '.') parts.push(part);
  }
  return (path.startsWith('/') ? '/' : '') + parts.join('/');
}

function checked(path: string, content: unknown): string | Uint8Array {
  if (typeof content === 'string' || content instanceof Uint8Array) return content;
  throw new TypeError(`tercet: the content of \`${path}\` must be a string or a Uint8Array`);
}

function readerOf(source: FileSource): Files['readFile'] {
  if (typeof source === 'function')
    return (path) => {
      const content = source(path);
      return content === null || content === undefined ? undefined : checked(path, content);
    };
  const contents = new Map(Object.entries(source).map(([path, content]) => [normalise(path), checked(path, content)]));
  return (path) => contents.get(normalise(path));
}

export function overlay(source: FileSource = {}, disk?: Files): Files {
  const read = readerOf(source);
  return {
    readFile: (path) => read(path) ?? disk?.readFile(path),
    realPath: (path) => (read(path) === undefined ? disk?.realPath?.(path) : undefined),
  };
}
