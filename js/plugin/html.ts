// The scripts of a page that Vite takes as an entry.
import { dirname, join } from 'node:path';
import { disk, withSlashes } from '../engine/node.js';

const COMMENT_OR_SCRIPT = /<!--[^]*?-->|<script\b((?:"[^"]*"|'[^']*'|[^"'>])*)>([^]*?)<\/script\s*>/gi;

const attribute = (attributes: string, name: string) =>
  attributes.match(new RegExp(`(?:^|\\s)${name}\\s*=\\s*(?:"([^"]*)"|'([^']*)'|(\\S+))`, 'i'))?.slice(1).join('');

/** Adds the page's module scripts: the path of each that has a file, and the text of each other under a made-up path. */
export function addScripts(page: string, root: string, files: string[], inlineScripts: Map<string, string>): void {
  for (const [, attributes = '', text = ''] of disk.readFile(page)?.toString().matchAll(COMMENT_OR_SCRIPT) ?? []) {
    if (attribute(attributes, 'type') !== 'module') continue;
    const source = attribute(attributes, 'src');
    if (!source) inlineScripts.set(`${withSlashes(page)}.${inlineScripts.size}.js`, text);
    else if (!/^(\w+:|\/\/)/.test(source)) files.push(join(source.startsWith('/') ? root : dirname(page), source));
  }
}
