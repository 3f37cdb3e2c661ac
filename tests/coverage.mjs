// Runs the suites on a build that counts lines, and fails under 90% of those in src/: node tests/coverage.mjs FOLDER [TEXT…]
// `make coverage` makes that build, in FOLDER/checked. FOLDER/lines/index.html then shows what was missed.
import { spawnSync } from 'node:child_process';
import { copyFileSync, readdirSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';

const LEAST_PERCENT = 90;

// These make builds of their own, need the sanitizers, an installed library or WebAssembly, or keep the compiler from
// writing files, and so its counts.
const LEFT_OUT = /^tests\/(lint|fuzz|docs|package|playground)\/|\/(install|races|windows|extremes|files)\.test/;

const [folder, ...filters] = process.argv.slice(2);
const built = (name) => join(folder, 'checked', name);

function output(program, args) {
  const { status, stdout } = spawnSync(program, args, { stdio: ['ignore', 'pipe', 'inherit'], maxBuffer: 1 << 28 });
  if (status !== 0) throw new Error(`\`${program}\` failed`);
  return stdout;
}

/** Meanwhile the package has the counting addon in place of its WebAssembly. */
function runSuites() {
  const suites = readdirSync('tests', { recursive: true })
    .map((file) => `tests/${file}`)
    .filter((path) => /\.test\.(c|mjs)$/.test(path) && !LEFT_OUT.test(path))
    .filter((path) => !filters.length || filters.some((text) => path.includes(text)));
  if (!suites.length) throw new Error('no suite has such a path');
  const env = { ...process.env, TERCET: join(folder, 'tercet') };
  for (const stale of [built('profiles'), env.TERCET]) rmSync(stale, { recursive: true, force: true });
  symlinkSync('checked/tercet', env.TERCET);
  copyFileSync(built('tercet.node'), 'dist/tercet.node');
  renameSync('dist/tercet.wasm', 'dist/tercet.wasm.aside');
  const { status } = spawnSync(process.execPath, ['tests/run.mjs', ...suites], { env, stdio: 'inherit' });
  renameSync('dist/tercet.wasm.aside', 'dist/tercet.wasm');
  rmSync('dist/tercet.node');
  return status === 0;
}

/** Between them, the command and the addon link all of the library. */
function countLines() {
  const merged = join(folder, 'all.profdata');
  output('llvm-profdata', ['merge', '-o', merged, built('profiles')]);
  const subject = [`-instr-profile=${merged}`, built('tercet'), '-object', built('tercet.node'), 'src'];
  output('llvm-cov', ['show', '-format=html', `-output-dir=${join(folder, 'lines')}`, ...subject]);
  return JSON.parse(output('llvm-cov', ['export', '-summary-only', ...subject])).data[0];
}

const percentOf = ({ covered, count }) => (100 * covered) / count;
const row = (name, lines) => `${name.padEnd(22)} ${`${lines.covered} of ${lines.count}`.padStart(16)} ${percentOf(lines).toFixed(1).padStart(6)}%`;

const havePassed = runSuites();
const { files, totals } = countLines();
const folders = {};
for (const { filename, summary } of files) {
  const lines = (folders[dirname(relative('.', filename))] ??= { covered: 0, count: 0 });
  lines.covered += summary.lines.covered;
  lines.count += summary.lines.count;
}
for (const [name, lines] of Object.entries({ ...folders, all: totals.lines })) console.log(row(name, lines));

const isEnough = percentOf(totals.lines) >= LEAST_PERCENT;
if (!isEnough) console.log(`that is under ${LEAST_PERCENT}%`);
process.exit(havePassed && isEnough ? 0 : 1);
