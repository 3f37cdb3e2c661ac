// The project's Markdown pages, each taken apart into fenced blocks and the prose around them.
import { readdirSync, readFileSync } from 'node:fs';

const FENCED = /^(?:<!-- not run: (.+) -->\n)?( *)```(\w*)\n([^]*?)^\2```$/gm;

function pageAt(path) {
  const text = readFileSync(path, 'utf8');
  const blocks = [...text.matchAll(FENCED)].map(({ 1: excuse, 2: indent, 3: language, 4: code, index }) => ({
    excuse, language, code: code.replaceAll(new RegExp(`^${indent}`, 'gm'), ''), line: text.slice(0, index).split('\n').length,
  }));
  return { path, blocks, prose: text.replaceAll(FENCED, '') };
}

export const pages = ['.', 'docs']
  .flatMap((folder) => readdirSync(folder).filter((name) => name.endsWith('.md')).map((name) => `${folder}/${name}`.replace('./', '')))
  .map(pageAt);
