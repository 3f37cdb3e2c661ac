// The two places where a bundle runs. Each gives what `observe` does.
import { relative } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { create } from 'webgpu';
import { complaintsOf, serve } from '../browser.mjs';
import { device, project, scratch } from '../rig.mjs';
import { observe } from './observe.mjs';

const INPUT = { count: 3, strength: 0.5 };

await device(); // This chooses the driver, and defines WebGPU's constants.
const dawn = create([]);

let runCount = 0;

export const runInNode = ({ file }) => observe(dawn, `${pathToFileURL(file)}?run=${runCount++}`, INPUT);

const origin = await serve({
  '/': project({ 'index.html': '<link rel="icon" href="data:,">' }),
  '/scratch/': scratch,
  '/tests/': fileURLToPath(new URL('.', import.meta.url)),
});

export async function runInChromium(browser, { file }) {
  const page = await browser.newPage();
  const complaints = complaintsOf(page);
  await page.route((url) => url.origin !== origin, (route) => route.abort());
  await page.goto(origin);
  const observed = await page.evaluate(
    async ([observer, url, input]) => (await import(observer)).observe(navigator.gpu, url, input),
    ['/tests/observe.mjs', `/scratch/${relative(scratch, file)}`, INPUT],
  );
  await page.close();
  if (complaints.length) throw new Error(complaints[0]);
  return observed;
}
