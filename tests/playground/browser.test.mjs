// The playground in Chromium, used as a person would use it. An argument picks tests by a pattern, and
// SCREENSHOTS=DIR keeps pictures of the page.
// builds: optimised
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { deflateSync, gzipSync } from 'node:zlib';
import { launchChromium } from '../browser.mjs';
import { tally, tercet } from '../rig.mjs';
import { distance, openTab } from './page.mjs';

const browser = await launchChromium();
const tab = await openTab(browser);
const { page } = tab;
await page.clock.install(); // It runs as usual, but can be put forward.

const linkTo = (source) => `#code=${deflateSync(source).toString('base64url')}`;
const middleOf = (picture) => picture.slice(3 * (24 * 64 + 32)).slice(0, 3);
const shades = (picture) => new Set(picture).size;
const margin = () => page.locator('.stage-gutter .long').allInnerTexts();

/** A shader that fills the picture with one colour. */
const plain = (color, before = '') => `import { d, std } from 'typegpu';
import { renderFn } from 'tercet';
export let level = 0.2;
${before}
export const plain = renderFn({ position: d.vec2f })((v) => {
  'use gpu';
  const color = ${color};
  return { $position: d.vec4f(v.position, 0, 1), color: d.vec4f(color, 1) };
});
`;

async function screenshot(shown, name) {
  if (process.env.SCREENSHOTS) await shown.page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}.png`), fullPage: true });
}

/** Has the worker run `work`, which it may never come back from. */
function inWorker(name, work) {
  return Promise.any(page.workers().map(async (worker) => {
    assert.equal(await worker.evaluate(() => self.name), name);
    return worker;
  })).then((worker) => worker.evaluate(work));
}

/** Lets a worker's time run out without waiting for it. */
async function runOutOfTime(selector, message) {
  for (let tries = 0; tries < 20 && !message.test(await tab.text(selector)); tries++) await page.clock.fastForward(11_000);
  assert.match(await tab.text(selector), message);
}

const tests = {
  async 'names each stage, and gives the reason'() {
    await tab.open('');
    assert.deepEqual([...new Set(await margin())], ['CPU', 'vertex', 'fragment']);
    await tab.line('const turned').hover({ position: { x: 80, y: 8 } });
    assert.match(await tab.text('.cm-tooltip'), /vertex\s+turned: commutes with interpolation/);
    await screenshot(tab, 'light');
    assert.equal(await tab.text('#output .stage-cpu >> nth=0'), 'struct Uniforms {');
    await tab.line('return {').click();
    assert.match(await tab.text('#status'), /^fragment\s+Depends on normalize/);
  },

  async 'shows what the command writes, and its sizes'() {
    await tab.open('#example=lit');
    for (const [form, flags] of [['readable', []], ['minified', ['--minify']]]) {
      const code = tercet(['build', 'playground/gallery/lit.ts', ...flags]).stdout;
      await tab.choose(new RegExp(form, 'i'));
      await page.getByRole('button', { name: 'Copy the code' }).click();
      assert.equal(await page.evaluate(() => navigator.clipboard.readText()), code);
      const [raw, gzipped] = (await tab.text(`#${form}`)).match(/[\d,]+/g).map((text) => Number(text.replace(',', '')));
      assert.equal(raw, Buffer.byteLength(code));
      assert(Math.abs(gzipped - gzipSync(code).length) < 0.03 * gzipped, `${gzipped} is not the gzipped size`);
    }
  },

  async 'type, break and fix'() {
    await tab.open(linkTo(plain('d.vec3f(1, 0, 0)')));
    assert.deepEqual(middleOf(await tab.picture()), [255, 0, 0]);

    await tab.line('const color').click();
    await page.keyboard.press('End');
    await page.keyboard.press('Backspace');
    await page.keyboard.type(' * levl;');
    await tab.settled();
    assert.match(await tab.text('#problems'), /error 7:36 .*levl/);
    assert.equal(await tab.text('.cm-lintRange-error'), 'levl');
    assert.deepEqual(middleOf(await tab.picture()), [255, 0, 0], 'the last good picture stays');
    await screenshot(tab, 'error');

    await page.getByRole('button', { name: 'Go to line 7' }).first().click();
    for (let i = 0; i < 3; i++) await page.keyboard.press('ArrowRight');
    await page.keyboard.type('e');
    assert.deepEqual(middleOf(await tab.picture()), [51, 0, 0]);
    assert.equal(await page.locator('#problems li, .cm-lintRange').count(), 0);
    assert.equal((await margin())[0], 'CPU');
  },

  async 'a slider moves the picture, and keeps its place through an edit'() {
    await tab.open(linkTo(plain('d.vec3f(level, 0, 0)')));
    await page.getByRole('slider', { name: 'level' }).fill('0.8');
    assert.deepEqual(middleOf(await tab.picture()), [204, 0, 0]);
    await tab.paste(plain('d.vec3f(0, level, lamps[1].tint.z)', 'export let lamps = [0, 1].map((i) => ({ tint: d.vec3f(i * 0.4) }));'));
    assert.deepEqual(middleOf(await tab.picture()), [0, 204, 102]);
    await page.getByRole('slider', { name: 'lamps.1.tint.z' }).press('End');
    assert.deepEqual(middleOf(await tab.picture()), [0, 204, 255]);
  },

  async 'a value that is read once has a slider too'() {
    const source = readFileSync('playground/gallery/pipeline.ts', 'utf8').replace('texel.xyz * tint', 'paint');
    await tab.open(linkTo(`${source}\nexport let paint = d.vec3f(0.2, 0.4, 0.6);`));
    assert.deepEqual(middleOf(await tab.picture()), [51, 102, 153]);
    await page.getByRole('slider', { name: 'paint.y' }).press('Home');
    assert.deepEqual(middleOf(await tab.picture()), [51, 0, 153]);
  },

  async "sliders come in the source's order"() {
    await tab.open(linkTo(plain('d.vec3f(look.second, look.first, level)', 'export let look = { first: 0.1, second: 0.2 };')));
    assert.deepEqual(await page.locator('#sliders code').allInnerTexts(), ['level', 'look.first', 'look.second']);
  },

  async 'a colour has a picker'() {
    await tab.open(linkTo(plain('tint', 'export let tint = d.vec3f(1);')));
    await page.getByLabel('Pick tint').fill('#336699');
    assert.deepEqual(middleOf(await tab.picture()), [51, 102, 153]);
    assert.equal(await page.getByRole('slider', { name: 'tint.y' }).inputValue(), '0.4');
  },

  async 'a uniform buffer called mouse follows the pointer, on both APIs'() {
    await tab.open(linkTo(plain('d.vec3f(std.round(mouse.$), 0)', "import tgpu from 'typegpu'; const mouse = (await tgpu.init()).createUniform(d.vec2f);")));
    const canvas = page.locator('#picture');
    await canvas.hover({ position: { x: 10, y: 10 } });
    assert.deepEqual(middleOf(await tab.picture()), [0, 255, 0]);
    await tab.choose('GLSL ES');
    await canvas.hover({ position: { x: (await canvas.boundingBox()).width - 10, y: 10 } });
    assert.deepEqual(middleOf(await tab.picture()), [255, 255, 0]);
  },

  async 'the members of a uniform buffer have sliders, on both APIs'() {
    const look = `import tgpu from 'typegpu';
      const root = await tgpu.init();
      const Look = d.struct({ steps: d.u32, inner: d.struct({ gain: d.f32, tone: d.vec3f }), blue: d.align(32, d.f32) });
      const look = root.createUniform(Look, { steps: 2, inner: { gain: 0.1, tone: d.vec3f(0, 0.6, 0) }, blue: 0.4 });`;
    await tab.open(linkTo(plain('d.vec3f(look.$.steps * look.$.inner.gain, look.$.inner.tone.y, look.$.blue)', look)));
    assert.deepEqual(middleOf(await tab.picture()), [51, 153, 102]);
    await tab.choose('GLSL ES');
    await tab.choose(/Minified/);
    await page.getByRole('slider', { name: 'look.steps' }).fill('8');
    assert.deepEqual(middleOf(await tab.picture()), [204, 153, 102]);
  },

  async 'so do the elements of uniform arrays'() {
    const arrays = `import tgpu from 'typegpu';
      const root = await tgpu.init();
      const Lamp = d.struct({ turn: d.mat3x3f, power: d.f32 });
      const lamps = root.createUniform(d.arrayOf(Lamp, 2), [{ turn: d.mat3x3f(), power: 0.1 }, { turn: d.mat3x3f(), power: 0.5 }]);
      const tones = root.createUniform(d.arrayOf(d.vec3f, 2), [d.vec3f(1), d.vec3f(0.4, 0.8, 0)]);`;
    await tab.open(linkTo(plain('lamps.$[1].turn * tones.$[1] * lamps.$[1].power', arrays)));
    assert.deepEqual(middleOf(await tab.picture()), [51, 102, 0]);
    await tab.choose('GLSL ES');
    await page.getByRole('slider', { name: 'tones.1.z' }).fill('0.4');
    assert.deepEqual(middleOf(await tab.picture()), [51, 102, 51]);
  },

  async 'a boolean has a box to tick'() {
    await tab.open(linkTo(plain('d.vec3f(isLit ? 1 : 0)', 'export let isLit = true;')));
    assert.deepEqual(middleOf(await tab.picture()), [255, 255, 255]);
    await page.getByRole('checkbox', { name: 'isLit', checked: true }).press('Space');
    assert.deepEqual(middleOf(await tab.picture()), [0, 0, 0]);
  },

  async "has TypeGPU's libraries, and says so of any other"() {
    const source = plain('d.vec3f(perlin2d.sample(v.position * 3) + 0.5)', "import { perlin2d } from '@typegpu/noise';");
    await tab.open(linkTo(source));
    assert(shades(await tab.picture()) > 60);
    assert.equal((await margin()).length, 2, "only the source's own lines have stages");
    await tab.paste(source.replace('@typegpu/noise', 'other'));
    assert.match(await tab.text('#problems'), /help: the page has only .*@typegpu\/noise/);
  },

  async 'suggests names'() {
    await tab.open(linkTo(plain('d.vec3f(level)')));
    await tab.line("'use gpu'").click();
    await page.keyboard.type(' std.smoo');
    await page.getByRole('option', { name: 'smoothstep' }).click();
    assert.match(await tab.line("'use gpu'").innerText(), /std\.smoothstep$/);
    await tab.settled();
  },

  async 'an array that is read whole, and clip planes'() {
    const source = plain('shades[v.$vertexIndex]', 'export let shades = [0, 1, 2, 3].map(() => d.vec3f(0.6));');
    await tab.open(linkTo(source.replace('return { ', 'return { $clipDistances: [v.position.x + 0.5], ')));
    const picture = await tab.picture();
    assert.deepEqual(middleOf(picture), [153, 153, 153]);
    assert(picture[0] < 30, 'the left is not clipped');
  },

  async 'switching target changes the code and the API'() {
    await tab.open('#example=lit');
    assert.equal(await tab.text('#api'), 'WebGPU');
    await tab.choose('GLSL ES');
    assert.match(await tab.text('#output'), /#version 300 es/);
    assert.equal(await tab.text('#api'), 'WebGL 2');
    await tab.choose('JS host');
    assert.match(await tab.text('#output'), /export const code = \{/);
    await tab.choose('GLSL 4.5');
    assert(await page.getByRole('radio', { name: 'C host' }).isChecked(), 'desktop GLSL has no JavaScript host');
    assert.match(await tab.text('#output'), /#ifndef /);
  },

  async 'every example draws the same on WebGPU and WebGL'() {
    await tab.open('');
    const links = await page.locator('#gallery a').evaluateAll((anchors) => anchors.map(({ hash }) => hash));
    const names = links.map((link) => link.split('=').at(-1));
    assert.deepEqual(names.toSorted(), readdirSync('playground/gallery').map((file) => file.split('.')[0]));
    for (const link of links.filter((other) => !/refusal|mode=minify/.test(other))) {
      await tab.open(link);
      assert.equal(await tab.text('#problems'), '', link);
      const picture = await tab.picture();
      await tab.choose('GLSL ES');
      assert(shades(picture) > 60, `${link} draws little`);
      assert(distance(picture, await tab.picture()) < 2, `${link} differs`);
    }
  },

  async 'the example of an error is mended as it says'() {
    await page.getByRole('link', { name: 'An error' }).click();
    await page.getByText('GPU code cannot write it').waitFor();
    assert.match(await tab.text('#problems'), /help: .*\.copy\(\)/);
    await tab.paste(readFileSync('playground/gallery/refusal.ts', 'utf8').replace('paint = color', 'paint = color.copy()'));
    assert(shades(await tab.picture()) > 60);
  },

  async 'minifies pasted WGSL, and keeps both texts'() {
    await tab.open(linkTo(plain('d.vec3f(0.25)')));
    await tab.choose('Minify WGSL');
    await tab.paste('fn  one() -> i32 { return 3 - 2; }');
    assert.equal(await tab.text('#output'), 'fn one()->i32{return 1;}');
    assert.match(await tab.text('#sizes'), /34 B[^]*24 B/);
    await tab.paste('fn one() -> i32 { return two; }');
    assert.equal(await tab.text('.cm-lintRange-error'), 'two');
    await tab.choose('Compile');
    assert.match(await tab.text('#editor'), /d\.vec3f\(0\.25\)/);
  },

  async 'a link carries the source and the settings'() {
    await tab.open('#example=lit');
    await tab.paste(plain('d.vec3f(0, 0, 1)', '// größer, 大きい 🎨'));
    await tab.choose('GLSL ES');
    await page.getByRole('button', { name: 'Copy link' }).click();
    await page.getByText('Link copied').waitFor();
    const link = await page.evaluate(() => navigator.clipboard.readText());
    assert.equal(page.url(), link);
    await page.goto('about:blank');
    await tab.open(new URL(link).hash);
    assert.match(await tab.text('#editor'), /größer, 大きい 🎨/);
    assert.deepEqual([middleOf(await tab.picture()), await tab.text('#api')], [[0, 0, 255], 'WebGL 2']);
  },

  async 'a damaged or oversized link opens the first example'() {
    for (const link of [linkTo(plain('1')).slice(0, -20), '#code=%', linkTo(' '.repeat(5 << 20))]) {
      await Promise.all([page.getByText('This link is damaged').waitFor(), tab.open(link)]);
      assert.equal(await tab.text('[aria-current]'), 'Lit knot');
      await page.evaluate(() => document.querySelector('#toast').replaceChildren());
    }
  },

  async 'the text of a link is never run, or taken for markup'() {
    const ran = "console.error('it ran')";
    const key = JSON.stringify(`"'\`</script><img src=x>*/\n${ran}`);
    await tab.open(linkTo(plain(`d.vec3f(odd[${key}])`, `${ran}; export let odd = { ${key}: 0.4 };`)));
    assert.deepEqual(middleOf(await tab.picture()), [102, 102, 102]);
    await tab.open(linkTo(plain(`d.vec3f(1)[${key}]`)));
    assert.match(await tab.text('#problems'), /<img src=x>/);
    assert.equal(await page.locator('main img[src=x]').count(), 0);
  },

  async 'the worker that draws is under the content security policy'() {
    await tab.open('#example=lit');
    const violated = await inWorker('draw.worker.js', () => new Promise((resolve) => {
      addEventListener('securitypolicyviolation', (event) => resolve(event.effectiveDirective));
      fetch('data:,').then(() => resolve('none'), () => {});
    }));
    assert.equal(violated, 'connect-src');
    tab.complaints.length = 0;
  },

  async 'says what it cannot draw'() {
    await tab.open(linkTo(plain('buffer.$[1].xyz', "import tgpu from 'typegpu'; const buffer = (await tgpu.init()).createReadonly(d.arrayOf(d.vec4f, 2));")));
    assert.match(await tab.text('#no-picture'), /nothing to bind to buffer/);
    assert.match(await tab.text('#output'), /var<storage.*> buffer/);
    await tab.paste(plain('d.vec3f(1)').replace('d.vec4f(color, 1)', 'color'));
    assert.match(await tab.text('#no-picture'), /one vec4f colour, not a vec3f/);
    await tab.paste('@compute @workgroup_size(1) fn main() {}');
    assert.match(await tab.text('#problems'), /this is WGSL/);
    assert.match(await tab.text('#no-picture'), /appears when the source compiles/);
  },

  async 'a compute shader, and no shader at all'() {
    await tab.open(linkTo(readFileSync('tests/docs/files/projects/doubling/index.ts')));
    assert.deepEqual(await margin(), ['compute']);
    assert.match(await tab.text('#no-picture'), /Nothing here draws/);
    await tab.choose('GLSL ES');
    assert.match(await tab.text('#problems'), /^error .*GLSL ES/);
    await tab.paste(' ');
    assert.match(await tab.text('#problems'), /nothing to compile/);
  },

  async 'a function alone gives code, and no picture'() {
    await tab.open(linkTo("export function half(x: number) {\n  'use gpu';\n  return x / 2;\n}\nconst other = 1;"));
    assert.match(await tab.text('#output'), /^fn half\(/);
    assert.match(await tab.text('#no-picture'), /Nothing here draws/);
  },

  async 'a fragment function alone fills the picture, unless it needs other varyings'() {
    const source = `import tgpu, { d, std } from 'typegpu';
      export let blue = 0.4;
      export const paint = tgpu.fragmentFn({ in: { uv: d.vec2f }, out: d.vec4f })(({ uv }) => d.vec4f(std.step(0.25, uv.x), 0, blue, 1));`;
    await tab.open(linkTo(source));
    assert.doesNotMatch(await tab.text('#output'), /@vertex/);
    await page.getByRole('slider', { name: 'blue' }).fill('0.6');
    const picture = await tab.picture();
    assert.deepEqual([picture.slice(0, 3), middleOf(picture)], [[0, 0, 153], [255, 0, 153]]);
    await tab.paste(source.replaceAll('uv', 'corner'));
    assert.match(await tab.text('#no-picture'), /Nothing here draws/);
  },

  async 'works from the keyboard'() {
    await tab.open('');
    await page.getByRole('button', { name: 'Copy link' }).focus();
    const nameOfFocus = () => page.evaluate(() => {
      const { ariaLabel, labels, textContent } = document.activeElement;
      return (ariaLabel ?? labels?.[0]?.innerText ?? textContent).trim();
    });
    async function tabTo(name) {
      for (let presses = 0; !(await nameOfFocus()).startsWith(name); presses++) {
        assert(presses < 15, `Tab does not reach ${name}`);
        await page.keyboard.press('Tab');
      }
    }
    async function assertChanges(name, key) {
      await tabTo(name);
      const before = await tab.picture();
      await page.keyboard.press(key);
      assert.notDeepEqual(await tab.picture(), before, name);
    }

    await tabTo('Source');
    for (const key of ['ControlOrMeta+End', 'ArrowUp', 'ArrowUp']) await page.keyboard.press(key);
    assert.match(await tab.text('#status'), /^fragment/);
    await assertChanges('The live picture', 'ArrowRight');
    await tabTo('Play');
    await page.keyboard.press('Enter');
    await page.waitForFunction(() => parseFloat(document.querySelector('#time').textContent) > 0);
    await page.keyboard.press('Space');
    await assertChanges('color.x', 'Home');
    await tabTo('WGSL');
    await page.keyboard.press('ArrowRight');
    await tabTo('Generated code');
    await tab.settled();
    assert.match(await tab.text('#output'), /#version 300 es/);
  },

  async 'fits a phone, and draws without WebGPU'() {
    const phone = await openTab(browser, { viewport: { width: 360, height: 740 }, isMobile: true, hasTouch: true, colorScheme: 'dark' });
    await phone.page.route('**/draw.worker.js', async (route) => {
      await route.fulfill({ contentType: 'text/javascript', body: `delete WorkerNavigator.prototype.gpu;${await (await route.fetch()).text()}` });
    });
    await phone.open('');
    assert(shades(await phone.picture()) > 60);
    assert.equal(await phone.text('#api'), 'WebGL 2');
    assert.equal(await phone.page.evaluate(() => document.documentElement.scrollWidth), 360);
    await screenshot(phone, 'phone');
    assert.deepEqual(phone.complaints, []);
    await phone.page.close();
  },

  async 'survives a compiler that hangs, dies or does not load'() {
    await tab.open(linkTo(plain('d.vec3f(1)')));
    const edit = () => page.getByRole('textbox', { name: 'Source' }).press('Enter');

    await inWorker('compile.worker.js', () => void setTimeout(() => { for (;;); }));
    await edit();
    await runOutOfTime('#problems', /The compiler gave no answer/);

    await page.route('**/tercet.wasm', (route) => route.fulfill({ status: 503 }), { times: 1 });
    await edit();
    await page.getByText(/The compiler stopped: .*503/).waitFor();

    await tab.paste(plain('d.vec3f(0, 1, 0)'));
    assert.deepEqual([middleOf(await tab.picture()), await tab.text('#problems')], [[0, 255, 0], '']);
    tab.complaints.length = 0;
  },

  async 'survives host code that never ends'() {
    const endless = "const spin = (x: number) => { 'use gpu'; let y = x; while (y > 0) y = std.abs(std.sin(y)) + 1; return y; };";
    await page.getByRole('textbox', { name: 'Source' }).press('ControlOrMeta+a');
    await page.keyboard.insertText(plain('d.vec3f(spin(level))', endless));
    await page.waitForFunction(() => document.body.ariaBusy === 'false');
    await runOutOfTime('#no-picture', /The picture gave no answer/);
    await tab.paste(plain('d.vec3f(0, 0, 1)'));
    assert.deepEqual(middleOf(await tab.picture()), [0, 0, 255]);
  },
};

const wanted = Object.keys(tests).filter((name) => new RegExp(process.argv[2] ?? '').test(name));
await tally(wanted, async (name) => {
  await tests[name]();
  assert.deepEqual(tab.complaints.splice(0), []);
});
