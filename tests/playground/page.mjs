// The playground, built and served from a subfolder as a static host would, and what a user does with it.
import assert from 'node:assert/strict';
import { complaintsOf, serve } from '../browser.mjs';
import { execute, project } from '../rig.mjs';

const folder = project({});
const built = execute(process.execPath, ['playground/build.mjs', folder]);
assert.equal(built.status, 0, built.stderr);

const address = `${await serve({ '/some/where/': folder })}/some/where/`;

/** A coarse copy of the canvas: the red, green and blue of each of its pixels. */
function samplePicture() {
  const context = new OffscreenCanvas(64, 48).getContext('2d', { willReadFrequently: true });
  context.drawImage(document.querySelector('canvas'), 0, 0, 64, 48);
  return [...context.getImageData(0, 0, 64, 48).data].filter((_, i) => i % 4 < 3);
}

/** The mean difference of a channel, from 0 to 255. */
export const distance = (a, b) => a.reduce((sum, value, i) => sum + Math.abs(value - b[i]), 0) / a.length;

/** A tab that starts paused, since it asks for reduced motion. `options` are those of a Playwright context. */
export async function openTab(browser, options = {}) {
  const permissions = ['clipboard-read', 'clipboard-write'];
  const page = await browser.newPage({ viewport: { width: 1100, height: 800 }, reducedMotion: 'reduce', permissions, ...options });
  page.setDefaultTimeout(60_000);
  const tab = {
    page,
    complaints: complaintsOf(page),
    text: (selector) => page.locator(selector).innerText(),
    line: (text) => page.locator('#editor .cm-line', { hasText: text }),
    settled: () => page.waitForFunction(() => document.body.ariaBusy === 'false' && document.querySelector('#stage').ariaBusy !== 'true'),

    async open(fragment) {
      const isLoaded = page.url().startsWith(address);
      if (!isLoaded) await page.goto(address + fragment);
      else await page.evaluate((hash) => new Promise((resolve) => {
        history.replaceState(null, '', '#elsewhere');
        addEventListener('hashchange', resolve, { once: true });
        location.hash = hash;
      }), fragment);
      await tab.settled();
    },

    async choose(label) {
      await page.getByRole('radio', { name: label }).check();
      await tab.settled();
    },

    /** Replaces the editor's text at once. */
    async paste(source) {
      await page.getByRole('textbox', { name: 'Source' }).press('ControlOrMeta+a');
      await page.keyboard.insertText(source);
      await tab.settled();
    },

    async picture() {
      await tab.settled();
      assert.equal(await tab.text('#no-picture'), '');
      return page.evaluate(samplePicture);
    },
  };
  return tab;
}
