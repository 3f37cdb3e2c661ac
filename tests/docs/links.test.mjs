// What a page points to exists: links, their anchors, and the paths of the project that it names.
// builds: optimised
import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { suite } from '../rig.mjs';
import { pages } from './pages.mjs';

const PROJECT_PATH = /(?<=[` ])(?:bench|cli|cmake|docs|examples|include|js|playground|scripts|tests|src(?=\/\w+\/))\/[\w./-]+(?=[` ])/g;

const anchorOf = (heading) => heading.toLowerCase().replaceAll(/[^\p{L}\d _-]/gu, '').replaceAll(' ', '-');
const anchorsOf = ({ prose }) => [...prose.matchAll(/^#+ (.*)$/gm)].map(([, heading]) => anchorOf(heading));

function linksOf({ path, prose }) {
  const targets = [...prose.replaceAll(/`[^`]*`/g, '').matchAll(/\]\(([^)\s]+)\)|\b(?:src|href)="([^"]+)"/g)].map(([, a, b]) => a ?? b);
  return targets.filter((target) => !/^\w+:/.test(target)).map((target) => {
    const [file, anchor] = target.split('#');
    return { target, anchor, file: file ? join(dirname(path), file) : path };
  });
}

function checkLinks(page) {
  for (const { target, file, anchor } of linksOf(page)) {
    assert(existsSync(file), `${target} does not exist`);
    const linked = pages.find(({ path }) => path === file);
    assert(!anchor || !linked || anchorsOf(linked).includes(anchor), `${target} is no heading`);
  }
}

// A word in capitals is a placeholder. `js/` is also short for the evaluator's folder.
function checkPaths({ prose }) {
  const named = (prose.match(/`[^`]*`/g) ?? []).flatMap((code) => code.match(PROJECT_PATH) ?? []);
  const missing = named.filter((path) => !/[A-Z]{2}/.test(path) && !existsSync(path) && !existsSync(`src/eval/${path}`));
  assert(!missing.length, `there is no ${missing.join(', ')}`);
}

function checkContents() {
  const listed = linksOf(pages.find(({ path }) => path === 'README.md')).map(({ file }) => file);
  const unlisted = pages.map(({ path }) => path).filter((path) => path !== 'README.md' && !listed.includes(path));
  assert(!unlisted.length, `the README does not link to ${unlisted.join(', ')}`);
}

await suite({
  ...Object.fromEntries(pages.map((page) => [`links of ${page.path}`, () => checkLinks(page)])),
  ...Object.fromEntries(pages.map((page) => [`paths in ${page.path}`, () => checkPaths(page)])),
  'the README lists every page': checkContents,
});
