// Whole apps, built with `unplugin-typegpu` and with tercet's plugin, and run against the same `typegpu`.
// Rollup and webpack are slow, so each builds one app, unless ALL=1.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { launchChromium } from '../browser.mjs';
import { suite } from '../rig.mjs';
import { bundle, bundlers, copyOfApp, REFERENCE } from './bundlers.mjs';
import { runInChromium, runInNode } from './runners.mjs';

const TOLERANCE = 1e-4;
const GENERATOR_BYTES = 10_000;
const APPS = {
  swarm: { leftToTypegpu: 0, slowBundler: null },
  poster: { leftToTypegpu: 0, slowBundler: 'rollup' },
  recipe: { leftToTypegpu: 1, slowBundler: 'webpack' },
};

const builds = new Map();

/** The app's bundle with each plugin. */
async function buildBoth(app, bundler) {
  const build = (pluginPackage) => bundle(copyOfApp(app, pluginPackage), { bundler, pluginPackage });
  const key = `${app} ${bundler}`;
  if (!builds.has(key)) builds.set(key, { theirs: await build(REFERENCE), ours: await build('tercet') });
  return builds.get(key);
}

function assertSameNumbers(ours, theirs) {
  assert(new Set(theirs).size > 10, 'the app computes next to nothing');
  assert.equal(ours.length, theirs.length);
  const at = theirs.findIndex((value, i) => !(Math.abs(value - ours[i]) <= TOLERANCE));
  assert(at < 0, `number ${at} is ${ours[at]}, and not ${theirs[at]}`);
}

const wordsIn = (text) => new Set(text.match(/[\w$]+/g));
const textOf = (folder, ending) => readdirSync(folder, { recursive: true })
  .filter((file) => file.endsWith(ending)).map((file) => readFileSync(join(folder, file), 'utf8')).join('\n');
const wordsOfTypegpu = wordsIn(textOf('node_modules/typegpu', '.js'));

/** The names of variables, functions and parameters that `typegpu` has no use for, and that are no property's. */
function privateNames(app) {
  const libraries = ['noise', 'sdf'].map((name) => readFileSync(`node_modules/@typegpu/${name}/index.mjs`, 'utf8'));
  const own = textOf(`tests/plugin/apps/${app}`, '.ts');
  const source = [own, ...libraries].join('\n').replaceAll(/^\s*(ast|externals):.*|\/\/.*|\/\*[^]*?\*\//gm, '');
  const properties = new Set(source.match(/(?<=[\w$)\]]\.#?)\w+|(?<=^\s*)\w+(?=[:(])/gm));
  const declared = [...source.matchAll(/\b(?:const|let|function) (\w{6,})/g), ...own.matchAll(/[(,] ?([a-z]+[A-Z]\w+)(?=: d\.v|: number|: vec|\) =>)/g)];
  return [...new Set(declared.map(([, name]) => name))].filter((name) => !wordsOfTypegpu.has(name) && !properties.has(name));
}

function namesLeft(app, code, shaders) {
  const words = wordsIn([code, ...shaders].join('\n').replaceAll(/_\d+\b/g, ''));
  return privateNames(app).filter((name) => words.has(name));
}

async function checkInNode(app, bundler) {
  const { theirs, ours } = await buildBoth(app, bundler);
  const [expected, actual] = [await runInNode(theirs), await runInNode(ours)];
  assertSameNumbers(actual.result, expected.result);

  assert(namesLeft(app, theirs.code, expected.shaders).length > 15, 'the search for names finds too few');
  assert.deepEqual(namesLeft(app, ours.code, actual.shaders), []);
  assert.deepEqual(actual.shaders.filter((shader) => /\n\s/.test(shader)), []);

  const saved = gzipSync(theirs.code).length - gzipSync(ours.code).length;
  assert(saved >= (APPS[app].leftToTypegpu ? 1 : GENERATOR_BYTES), `only ${saved} bytes are saved`);
  assert.equal(/__TYPEGPU_META__ ?\?\?=/.test(ours.code), APPS[app].leftToTypegpu > 0, 'whether there is metadata');
}

const tests = {};
for (const [app, { leftToTypegpu, slowBundler }] of Object.entries(APPS)) {
  for (const bundler of process.env.ALL ? bundlers : ['vite', 'esbuild', slowBundler].filter(Boolean)) {
    tests[`${app}, ${bundler}`] = () => checkInNode(app, bundler);
  }

  tests[`${app}, strict`] = async () => {
    const building = bundle(copyOfApp(app), { bundler: 'esbuild', options: { strict: true } });
    await (leftToTypegpu ? assert.rejects(building, /main\.ts:\d+/) : building);
  };

  tests[`${app}, in development`] = async () => {
    const { theirs } = await buildBoth(app, 'esbuild');
    const ours = await bundle(copyOfApp(app), { bundler: 'esbuild', production: false });
    assertSameNumbers((await runInNode(ours)).result, (await runInNode(theirs)).result);
  };
}

tests['in Chromium'] = async () => {
  const browser = await launchChromium();
  try {
    for (const app of Object.keys(APPS)) {
      const { theirs, ours } = await buildBoth(app, 'vite');
      assertSameNumbers((await runInChromium(browser, ours)).result, (await runInChromium(browser, theirs)).result);
    }
  } finally {
    await browser.close();
  }
};

await suite(tests);
