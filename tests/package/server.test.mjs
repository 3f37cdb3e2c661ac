// Vite's dev server and Chromium: hot updates through another file, the overlay, and source maps. The cases run in
// order, on one page.
// builds: optimised
import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { originalPositionFor, TraceMap } from '@jridgewell/trace-mapping';
import tercet from 'tercet/vite';
import { createServer } from 'vite';
import { launchChromium } from '../browser.mjs';
import { project, suite } from '../rig.mjs';
import { shaderOf } from './apps.mjs';

const GAIN = `import { randf } from '@typegpu/noise';

export const gain = (): number => {
  'use gpu';
  return 123 + Math.floor(randf.sample() / 2);
};

export const fail = (): never => { const fn = () => { 'use gpu'; return 1 + gain(); }; throw new Error(String(fn)); };
`;

// The update must stop here, and not reload the page.
const MAIN = `import { d, tgpu } from 'typegpu';
import { gain } from './gain.ts';
import note from './note.wgsl';

const root = await tgpu.init();
const level = root.createMutable(d.f32);
root.createGuardedComputePipeline(() => { 'use gpu'; level.$ = gain(); }).dispatchThreads();
document.title = \`\${await level.read()} \${note}\`;
import.meta.hot.accept();
`;

const root = project({
  'index.html': '<link rel="icon" href="data:,"><script type="module" src="/main.ts"></script>',
  'package.json': '{ "dependencies": { "@typegpu/noise": "*" } }',
  'main.ts': MAIN,
  'server.ts': shaderOf().replace('amplified(layout.$.level)', 'gain()').replace('amplified', 'gain'),
  'gain.ts': GAIN,
  'note.wgsl': '// first',
});
const server = await createServer({
  root,
  cacheDir: join(root, '.cache'),
  configFile: false,
  logLevel: 'silent',
  plugins: [tercet({ strict: true })],
  server: { host: '127.0.0.1', port: 0, fs: { strict: false } },
});
await server.listen();
const browser = await launchChromium();
const page = await browser.newPage();
page.setDefaultTimeout(100_000);

const edit = (file, text) => writeFileSync(join(root, file), text);
const shows = (title) => page.waitForFunction((wanted) => document.title === wanted && !document.querySelector('vite-error-overlay'), title);
const overlay = (part) => page.locator(`vite-error-overlay ${part}`).innerText();
const served = (path) => page.evaluate(async (url) => (await fetch(url)).text(), path);

await suite({
  async 'the page runs a compiled shader'() {
    await page.goto(server.resolvedUrls.local[0]);
    await shows('123 // first');
    assert.match(await served('/main.ts'), /@workgroup_size/);
    await page.evaluate(() => (globalThis.isSamePage = true));
  },

  async 'an edit of a helper in another file updates the shader'() {
    edit('gain.ts', GAIN.replace('123', '456'));
    await shows('456 // first');
    assert(await page.evaluate(() => globalThis.isSamePage), 'the page was reloaded');
  },

  async 'an edit of a .wgsl file'() {
    edit('note.wgsl', '// second');
    await shows('456 // second');
  },

  async 'an error shows in the overlay at its line, until it is mended'() {
    edit('gain.ts', GAIN.replace('123', 'Math.missing(1)'));
    assert.match(await overlay('.message-body'), /missing/);
    assert.match(await overlay('.file'), /gain\.ts:5:9$/);
    assert.match(await overlay('.frame'), /5 \|\s+return Math\.missing/);
    edit('gain.ts', GAIN.replace('123', '789'));
    await shows('789 // second');
  },

  async 'source maps lead a thrown error to its place'() {
    const stack = await page.evaluate(() => import('/gain.ts').then(({ fail }) => fail()).catch((error) => error.stack));
    const [, url, line, column] = stack.match(/(http:\S*gain\.ts\S*?):(\d+):(\d+)/);
    const map = new TraceMap(atob((await served(url)).match(/sourceMappingURL=data:.*base64,(.*)/)[1]));
    const place = originalPositionFor(map, { line: Number(line), column: column - 1 });
    const lines = map.sourcesContent[0].split('\n');
    assert.deepEqual([place.source, place.line, place.column], ['gain.ts', 8, GAIN.split('\n')[7].indexOf('new Error')]);
    assert.equal(lines[7], GAIN.split('\n')[7]);
  },

  async 'a module that no page leads to, loaded on the server'() {
    assert.match((await server.ssrLoadModule('/server.ts')).shader, /789/);
  },

  'the server and the browser close': () => browser.close().then(() => server.close()),
});
