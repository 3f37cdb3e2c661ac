// The plugin's test apps, built by Vite with `unplugin-typegpu` and with tercet: the gzipped bundle, and the time in
// Chromium from asking for the bundle to the first `queue.submit`, as the median of fresh pages taken in turns.
import { readdirSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { launchChromium } from '../tests/browser.mjs';
import { bundle, copyOfApp, REFERENCE } from '../tests/plugin/bundlers.mjs';
import { runInChromium } from '../tests/plugin/runners.mjs';
import { kilobytes, median, printHeadings, printRow } from './measure.mjs';

const RUNS = Number(process.argv[2] ?? 9);

const browser = await launchChromium();
printHeadings(['app'], ['gzipped, `unplugin-typegpu`', 'gzipped, tercet', 'their start, ms', 'our start, ms', 'share']);
for (const app of readdirSync('tests/plugin/apps')) {
  const builds = [];
  for (const pluginPackage of [REFERENCE, 'tercet']) {
    builds.push({ ...(await bundle(copyOfApp(app, pluginPackage), { bundler: 'vite', pluginPackage })), times: [] });
  }
  for (let run = 0; run < RUNS; run++) {
    for (const build of builds) build.times.push((await runInChromium(browser, build)).startTime);
  }
  const sizes = builds.map(({ code }) => kilobytes(gzipSync(code).length));
  const [theirs, ours] = builds.map(({ times }) => median(times));
  printRow(app, ...sizes, theirs.toFixed(1), ours.toFixed(1), (ours / theirs).toFixed(2));
}
await browser.close();
process.exit(0);
