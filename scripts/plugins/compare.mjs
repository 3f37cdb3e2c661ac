// Builds every example under a folder with Vite, once with `unplugin-typegpu` and once with tercet's plugin, runs both
// in Chromium and compares what they show: their canvases, their text and what they log.
//
//   node scripts/plugins/compare.mjs FOLDER [FILTER…] [--skip PATTERN] [--quiet] [--keep FOLDER] [--reference]
//
// FILTER, --skip and --quiet are those of projects.mjs. --keep is where bundles, pictures and results stay: a later run uses
// those of `unplugin-typegpu` again, and tercet's if its bundle is the same. --reference makes only the former.
// An example's imports must resolve from its own folder, and its page can reach nothing but its bundle.
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { gzipSync } from 'node:zlib';
import { PNG } from 'pngjs';
import { build } from 'vite';
import { launchChromium, serve } from '../../tests/browser.mjs';
import { scratch } from '../../tests/rig.mjs';
import { projectsFromArguments } from '../projects.mjs';

const PATIENCE_MS = 240_000;
const SIDE = 64; // As in page.js.
const VISIBLE_STEP = 16; // Of a channel's 255. Rounding moves edges and noise, so a few pixels may differ by more.
const MOST_DIFFERING = 0.02;
const FILE_NAMES = { entryFileNames: 'main.js', chunkFileNames: '[name].js' };

const options = projectsFromArguments({ keep: { type: 'string', default: scratch }, reference: { type: 'boolean' } });

const kept = resolve(options.keep);
mkdirSync(kept, { recursive: true });
writeFileSync(join(kept, 'index.html'), '<!doctype html><link rel="icon" href="data:,"><body style="margin: 0">');
const origin = await serve({ '/': kept });
let browser;

// TypeGPU calls the methods of vectors itself, but a bundle keeps them only if the app names a vector type.
const keepVectorMethods = (entry) => ({
  name: 'keep-vector-methods',
  transform: (code, id) => (id === entry ? `${code}\nimport { vec2f as keptType } from 'typegpu/data'; keptType();` : null),
});

/** Gives the bundle's text, and leaves what the build says in `build.txt`. */
async function bundle(entry, plugin, outDir) {
  const said = [];
  const say = (message) => void said.push(message);
  await build({
    root: dirname(entry),
    configFile: false,
    logLevel: 'warn',
    customLogger: { info: say, warn: say, warnOnce: say, error: say, clearScreen() {}, hasErrorLogged: () => true },
    plugins: [(await import(`${plugin}/vite`)).default({ report: 'pipelines' }), plugin !== 'tercet' && keepVectorMethods(entry)],
    build: {
      outDir,
      emptyOutDir: false,
      reportCompressedSize: false,
      rollupOptions: { input: entry, preserveEntrySignatures: 'strict', output: FILE_NAMES },
    },
  }).finally(() => writeFileSync(join(outDir, 'build.txt'), said.join('\n')));
  return readdirSync(outDir).filter((file) => file.endsWith('.js')).map((file) => readFileSync(join(outDir, file))).join('');
}

async function play(url) {
  browser ??= await launchChromium();
  const page = await browser.newPage({ viewport: { width: SIDE, height: SIDE } });
  const [errors, logs] = [[], []];
  page.on('pageerror', (error) => errors.push(error.message));
  page.on('console', (message) => {
    const [isFromPage, type, text] = [message.args().length > 0, message.type(), message.text()];
    if (!isFromPage && /While |\[Invalid |error:|Failed to load/.test(text)) errors.push(text);
    else if (isFromPage && /log|error/.test(type)) logs.push(type === 'log' ? text : `error: ${text}`);
  });
  await page.route((target) => target.origin !== origin, (route) => route.abort());
  await page.addInitScript({ path: fileURLToPath(new URL('page.js', import.meta.url)) });
  await page.goto(origin);
  const shown = await Promise.race([
    page.evaluate((module) => window.play(module), url).catch((error) => void errors.unshift(error.message)),
    setTimeout(PATIENCE_MS, undefined, { ref: false }),
  ]);
  const error = errors[0] ?? (shown ? undefined : 'took too long');
  if (shown || errors.length) await page.close();
  else browser = await browser.close(); // Its GPU process is still at work.
  return { ...shown, logs, error };
}

/** What the example shows with a plugin, or its `error`. */
async function outcome({ name, entry }, plugin) {
  const folder = join(kept, plugin, name);
  const file = join(folder, 'result.json');
  const earlier = existsSync(file) && JSON.parse(readFileSync(file, 'utf8'));
  if (earlier && plugin !== 'tercet') return earlier;
  mkdirSync(folder, { recursive: true });
  const code = await bundle(resolve(entry), plugin, folder).catch((error) => error);
  if (code instanceof Error) return { error: `the build failed: ${code.message}` };
  const hash = createHash('sha256').update(code).digest('hex');
  if (earlier.hash === hash) return earlier;
  const result = { hash, size: gzipSync(code).length, ...(await play(`/${plugin}/${name}/main.js`)) };
  writeFileSync(file, JSON.stringify(result));
  if (result.pixels?.length) {
    const image = { width: SIDE, height: result.pixels.length / SIDE / 4, data: Buffer.from(result.pixels) };
    writeFileSync(join(folder, 'picture.png'), PNG.sync.write(image));
  }
  return result;
}

function differingShare(ours, theirs) {
  if (ours.length !== theirs.length) return 1;
  const pixels = new Set(ours.flatMap((value, i) => (Math.abs(value - theirs[i]) > VISIBLE_STEP ? [i >> 2] : [])));
  return pixels.size && pixels.size / (ours.length / 4);
}

const showsAnything = ({ pixels, text, logs }) => pixels.some((value, i) => value !== pixels[i % 4]) || text.trim() || logs.length;

/** A verdict and its detail. */
async function judge(example) {
  const theirs = await outcome(example, 'unplugin-typegpu');
  if (theirs.error) return ['unfit', theirs.error];
  if (options.reference) return [showsAnything(theirs) ? 'ready' : 'blank', ''];
  const ours = await outcome(example, 'tercet');
  if (ours.error) return ['failed', ours.error];
  const share = differingShare(ours.pixels, theirs.pixels);
  const detail = `${(share * 100).toFixed(1)}% of pixels differ; ${theirs.size} to ${ours.size} bytes gzipped`;
  if (share > MOST_DIFFERING) return ['differs', detail];
  if (ours.text !== theirs.text) return ['differs', 'in its text'];
  if (ours.logs.join('\n') !== theirs.logs.join('\n')) return ['differs', 'in what it logs'];
  return [showsAnything(theirs) ? 'same' : 'blank', detail];
}

const counts = {};
for (const example of options.projects) {
  const [verdict, detail] = await judge(example);
  counts[verdict] = (counts[verdict] ?? 0) + 1;
  if (options.quiet && verdict === 'same') continue;
  console.log(`${verdict.padEnd(8)} ${example.name}: ${detail.replaceAll(/\s+/g, ' ').slice(0, 300)}`);
}
await browser?.close();
console.log(Object.entries(counts).map(([verdict, count]) => `${count} ${verdict}`).join(', '));
process.exit(counts.failed || counts.differs || !(counts.same || counts.ready) ? 1 : 0);
