// The hooks that are the same in every bundler. Each bundler's own file tells when a build starts, and with what.
import type { TransformResult, UnpluginBuildContext, UnpluginContext, UnpluginOptions } from 'unplugin';
import type { LoaderContext } from 'webpack';
import type { Diagnostic } from '../engine/call.js';
import { inPackage, withSlashes } from '../engine/node.js';
import type { App } from './app.js';
import { type Rewrite, rewriteWgsl } from './compilation.js';
import type { Options } from './options.js';
import { pathOf, SCRIPT, WGSL } from './paths.js';

export type Context = UnpluginBuildContext & UnpluginContext;

/** Rewritten modules import this, also in packages that cannot see tercet. */
export const RUNTIME = {
  specifier: 'tercet/runtime',
  pattern: /^tercet\/runtime$/,
  path: withSlashes(inPackage('runtime.js')),
};

/** Only webpack and Rspack have one. */
export const loaderOf = (context: Context) =>
  (context.getNativeBuildContext?.() as { loaderContext?: LoaderContext<unknown> } | undefined)?.loaderContext;

/** The first line of `text` has the position and the message, and the rest the source line, notes and help. */
function messageOf({ file, line, column, message, text }: Diagnostic, showsFrame: boolean) {
  if (!file) return { message: text.trimEnd() };
  const place = { id: file, loc: { file, line, column: column - 1 } };
  if (!showsFrame) return { ...place, message: text.trimEnd() };
  return { ...place, message, frame: text.slice(text.indexOf('\n') + 1) };
}

function deliver(context: Context, id: string, source: string, rewrite: Rewrite | undefined): TransformResult {
  const showsFrame = !context.getNativeBuildContext; // Rollup and Vite, which have none
  const messages = (severity: string) =>
    (rewrite?.diagnostics ?? []).filter((each) => each.severity === severity).map((each) => messageOf(each, showsFrame));
  for (const warning of messages('warning')) context.warn(warning);
  for (const error of messages('error')) context.error(error);
  if (rewrite?.code === undefined) return undefined;
  const map = { version: 3, sources: [pathOf(id)], sourcesContent: [source], names: [], mappings: rewrite.mappings ?? '' };
  return { code: rewrite.code, map };
}

/** Gives the app that is being built, when one of its modules has been loaded. */
export type AppSource = (context: Context, id: string) => App;

export function hooksOf(options: Options, appOf: AppSource, own: Partial<UnpluginOptions>): UnpluginOptions[] {
  const isWgsl = (id: string) => options.wgsl !== false && WGSL.test(id);
  async function handler(this: Context, code: string, id: string): Promise<TransformResult> {
    const app = appOf(this, id);
    const rewrite = isWgsl(id) ? rewriteWgsl(pathOf(id), code, app.minifies) : await app.rewrite(id, code);
    for (const warning of app.warnings.splice(0)) this.warn(warning);
    if (app.dependsOnOthers(id, code)) loaderOf(this)?.cacheable(false);
    return deliver(this, id, code, rewrite);
  }
  // The compiler reads types, and the files as they are on the disk, so it must come before every other plugin.
  const first = { order: 'pre', filter: { id: options.wgsl === false ? [SCRIPT] : [SCRIPT, WGSL] }, handler };
  const hooks: UnpluginOptions[] = [{ name: 'tercet', enforce: 'pre', transform: first, ...own }];
  if (!options.include) return hooks;
  const later = { filter: { id: { include: [options.include].flat(), exclude: [SCRIPT, WGSL] } }, handler };
  return [...hooks, { name: 'tercet:included', enforce: options.enforce, transform: later }];
}
