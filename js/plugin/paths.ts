// What a module's id says about it.
import { createRequire } from 'node:module';
import { isAbsolute, resolve } from 'node:path';
import { withSlashes } from '../engine/node.js';
import type { FilterPattern, Options } from './options.js';

/** Also matches a script inside another file, as in `App.vue?vue&type=script&lang.ts`. */
export const SCRIPT = /\.[cm]?[jt]sx?(?=$|\?)/;
/** With a query, such as `?raw`, the file is another plugin's. */
export const WGSL = /\.wgsl$/;

export const pathOf = (id: string): string => withSlashes(id).replace(/\?.*/, '');
export const isInPackage = (path: string): boolean => path.includes('/node_modules/');

/** Whether the module is what a plugin makes of a file, and not its code. */
export const isDerived = (id: string): boolean => /[?&](raw|url|inline|worker|sharedworker|commonjs-[\w-]+)(&|$)/.test(id);

export const isScriptFile = (id: string): boolean => isAbsolute(id) && SCRIPT.test(pathOf(id)) && !isDerived(id);

function matcherOf(pattern: string | RegExp): (id: string) => boolean {
  if (pattern instanceof RegExp) return (id) => id.search(pattern) >= 0;
  const glob = pattern.startsWith('**') ? pattern : withSlashes(resolve(pattern));
  return createRequire(import.meta.url)('picomatch')(glob, { dot: true });
}

function anyOf(patterns: FilterPattern): (id: string) => boolean {
  const matchers = [patterns].flat().map(matcherOf);
  return (id) => matchers.some((matches) => matches(id));
}

export function filterOf({ include = SCRIPT, exclude = [] }: Options): (id: string) => boolean {
  const [isIncluded, isExcluded] = [anyOf(include), anyOf(exclude)];
  return (id) => isIncluded(id) && !isExcluded(id);
}
