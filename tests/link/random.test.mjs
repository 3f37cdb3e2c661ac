// Random apps compute with tercet's plugin what they do with TypeGPU's: node tests/link/random.test.mjs [COUNT [FIRST SEED]]
import assert from 'node:assert/strict';
import { join } from 'node:path';
import tercet from 'tercet/esbuild';
import reference from 'unplugin-typegpu/esbuild';
import { project, suite } from '../rig.mjs';
import { bundle, run } from './apps.mjs';
import { generate } from './generate.mjs';

const [count = 80, first = 0] = process.argv.slice(2).map(Number);
const EARLIER_FAULTS = [1446];
const seeds = [...Array.from({ length: count }, (_, i) => first + i), ...EARLIER_FAULTS];
let compiled = 0;

async function compare(seed) {
  const entry = join(project({ 'main.ts': generate(seed) }), 'main.ts');
  const code = await bundle(entry, tercet({ minify: seed % 2 == 1, report: 'none' }));
  compiled += !code.includes('__TYPEGPU_META__');
  assert.deepEqual(await run(code), await run(await bundle(entry, reference())));
}

await suite({
  ...Object.fromEntries(seeds.map((seed) => [`seed ${seed}`, () => compare(seed)])),
  'most leave nothing to TypeGPU': () => assert(compiled > count / 2, `only ${compiled} of ${count}`),
});
