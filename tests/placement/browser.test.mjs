// The gallery of examples in Chromium, with WebGPU and nothing but the generated modules.
// SCREENSHOTS=DIR keeps the pictures.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { complaintsOf, launchChromium, serve } from '../browser.mjs';
import { project, tally, tercet } from '../rig.mjs';

const examples = readdirSync('examples').filter((name) => name.endsWith('.ts'));
const built = project({});
const { status, stderr } = tercet(['build', ...examples.map((name) => `examples/${name}`), '--host', 'js', '--minify', '-o', built]);
assert(status === 0, stderr);

const origin = await serve({ '/build/examples/': built, '/examples/gallery/': 'examples/gallery' });
const page = await (await launchChromium()).newPage({ viewport: { width: 640, height: 400 } });
const complaints = complaintsOf(page);

/** Decodes a PNG in the page, and sums up each half of it. */
async function measure(png) {
  const image = await createImageBitmap(new Blob([Uint8Array.from(atob(png), (c) => c.charCodeAt(0))]));
  const context = new OffscreenCanvas(image.width, image.height).getContext('2d', { willReadFrequently: true });
  context.drawImage(image, 0, 0);
  return [0, image.width / 2].map((left) => {
    const { data } = context.getImageData(left, 0, image.width / 2, image.height);
    const pixels = Array.from({ length: data.length / 4 }, (_, i) => [...data.subarray(4 * i, 4 * i + 3)]);
    const drawn = pixels.filter((pixel) => String(pixel) !== String(pixels[0]));
    const mean = (channel) => drawn.reduce((sum, pixel) => sum + pixel[channel], 0) / drawn.length;
    const edges = pixels.filter((pixel, i) => i && Math.abs(pixel[1] - pixels[i - 1][1]) > 15).length;
    return { area: drawn.length, shades: new Set(drawn.map(String)).size, red: mean(0), blue: mean(2), edges };
  });
}

async function screenshot(name, time) {
  await page.goto(`${origin}/examples/gallery/index.html?${name}&time=${time}`);
  await page.waitForFunction(() => document.querySelector('canvas').dataset.frames > 2, null, { timeout: 60_000 }).catch((error) => complaints.push(error.message));
  assert.deepEqual(complaints.splice(0), []);
  const path = process.env.SCREENSHOTS && join(process.env.SCREENSHOTS, `${name}-${time}.png`);
  const halves = await page.evaluate(measure, (await page.screenshot({ path })).toString('base64'));
  for (const half of halves) assert(half.area > 2000 && half.shades > 50, `little is drawn: ${JSON.stringify(half)}`);
  return halves;
}

async function checkTextured() {
  const [left, right] = await screenshot('textured', 1);
  assert(left.red > 2 * left.blue && right.blue > 2 * right.red, 'the two draws do not have their own tints');
  assert(left.edges > 1000, 'the texture does not show');
  assert.notEqual((await screenshot('textured', 2))[0].area, left.area, 'nothing moves');
  const size = gzipSync(readFileSync(join(built, 'textured.js')), { level: 9 }).length;
  assert(size < 3000, `shader and host code are ${size} bytes gzipped`);
}

const names = examples.map((name) => name.replace('.ts', ''));
await tally(names, (name) => (name === 'textured' ? checkTextured() : screenshot(name, 1)));
