// A reader's desk: a folder for one page, which looks both like a built checkout and like an app that has installed
// the package.
import assert from 'node:assert/strict';
import { cpSync, existsSync, mkdirSync, readdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, extname, join, resolve } from 'node:path';
import { compiler, execute, project } from '../rig.mjs';

const LINKED = ['bench', 'examples', 'include', 'playground', 'scripts', 'tests'];
const SAMPLES = { '.ts': 'tests/docs/files/sample.ts', '.wgsl': 'tests/docs/files/sample.wgsl' };

let prefix;

/** Where the library is installed, which happens on first use. */
export function installed() {
  if (prefix) return prefix;
  const folder = project({});
  const { status, stderr } = execute('cmake', ['--install', dirname(compiler), '--prefix', folder]);
  assert.equal(status, 0, stderr);
  return (prefix = folder);
}

export class Desk {
  folder = project({ 'package.json': '{ "type": "module" }' });

  constructor(command = compiler) {
    for (const name of LINKED) this.#link(name, name);
    this.#link('build/tercet', command);
    this.#link('node_modules/.bin/tercet', command);
    this.#link('node_modules/tercet', '.');
    for (const name of readdirSync('node_modules/.bin').filter((other) => other !== 'tercet'))
      this.#link(`node_modules/.bin/${name}`, `node_modules/.bin/${name}`);
  }

  path(name) {
    const path = join(this.folder, name);
    mkdirSync(dirname(path), { recursive: true });
    return path;
  }

  #link = (name, target) => symlinkSync(resolve(target), this.path(name));

  write = (name, text) => writeFileSync(this.path(name), text);

  /** A source file that the page names but does not show is the reader's own, and a sample stands in for it. */
  supply(text) {
    for (const name of text.match(/(?<!-o )(?<=[\s'"])[\w./-]+\.(ts|wgsl)(?=[\s'"]|$)/g) ?? []) {
      const isProjects = [...LINKED, '..', ''].includes(name.split('/')[0]);
      if (!isProjects && !existsSync(join(this.folder, name))) cpSync(SAMPLES[extname(name)], this.path(name));
    }
  }

  /** Runs a line of shell, and gives all that it prints. */
  run(line, { mayFail = false } = {}) {
    this.supply(line);
    const env = { ...process.env, PATH: `${this.folder}/node_modules/.bin:${process.env.PATH}`, TERCET: compiler };
    if (/cmake|pkg-config/.test(line)) Object.assign(env, { CMAKE_PREFIX_PATH: installed(), PKG_CONFIG_PATH: `${installed()}/lib/pkgconfig` });
    const { status, stdout, stderr } = execute('bash', ['-e', '-o', 'pipefail', '-c', `exec 2>&1\n${line}`], { cwd: this.folder, env, timeout: 300_000 });
    assert(status === 0 || (mayFail && status === 1), `\`${line.trim()}\` ended with ${status}: ${stdout || stderr}`);
    return stdout;
  }
}
