// Vite as a Bundler. Its entries are mostly pages, whose module scripts are the compiler's entries.
import { dirname, join, resolve } from 'node:path';
import type { ResolvedConfig, Rollup } from 'vite';
import { disk, withSlashes } from '../engine/node.js';
import type { Bundler } from './bundler.js';
import { resolverOf } from './rollup-like.js';

type Input = string | string[] | Record<string, string> | undefined;

const COMMENT_OR_SCRIPT = /<!--[^]*?-->|<script\b((?:"[^"]*"|'[^']*'|[^"'>])*)>([^]*?)<\/script\s*>/gi;

const attribute = (attributes: string, name: string) =>
  attributes.match(new RegExp(`(?:^|\\s)${name}\\s*=\\s*(?:"([^"]*)"|'([^']*)'|(\\S+))`, 'i'))?.slice(1).join('');

function* scriptsOf(page: string): Generator<{ source: string | undefined; text: string }> {
  for (const [, attributes = '', text = ''] of disk.readFile(page)?.toString().matchAll(COMMENT_OR_SCRIPT) ?? [])
    if (attribute(attributes, 'type') === 'module') yield { source: attribute(attributes, 'src'), text };
}

/** The file that a module is part of, which for an inline script is its page. */
export const fileOf = (path: string): string => path.replace(/(?<=\.html)\.\d+\.js$/, '');

const namesOf = (input: Input) => (typeof input === 'string' ? [input] : Object.values(input ?? ['index.html']));
const isPage = (name: string) => name.endsWith('.html');

export const pagesOf = (input: Input, root: string): string[] =>
  namesOf(input).filter(isPage).map((name) => withSlashes(resolve(root, name)));

function entriesOf(input: Input, root: string): Pick<Bundler, 'entries' | 'inlineScripts'> {
  const entries = namesOf(input).filter((name) => !isPage(name));
  const inlineScripts = new Map<string, string>();
  for (const page of pagesOf(input, root)) {
    for (const { source, text } of scriptsOf(page)) {
      if (!source) inlineScripts.set(`${page}.${inlineScripts.size}.js`, text);
      else if (!/^(\w+:|\/\/)/.test(source)) entries.push(join(source.startsWith('/') ? root : dirname(page), source));
    }
  }
  return { entries, inlineScripts };
}

export function bundlerOf(context: Rollup.PluginContext, config: ResolvedConfig, input: Input): Bundler {
  const cacheFolder = `${config.cacheDir}/`;
  return {
    root: config.root,
    isProduction: config.command === 'build' && config.mode !== 'development',
    isServer: config.command === 'serve',
    cacheFolder,
    ...entriesOf(input, config.root),
    async resolve(specifier, importer) {
      const id = await resolverOf(context)(specifier, importer);
      return id?.startsWith(cacheFolder) ? undefined : id;
    },
    print: (text) => config.logger.info(`tercet: ${text}`),
  };
}
