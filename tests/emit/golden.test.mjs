// The emitter's text. Each file in cases/ is built readable and minified; both must match expected/NAME.txt, and suit
// Dawn. They must suit naga too, unless they enable an extension.
import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { checked, device, golden, nagaErrors, tally, tercet } from '../rig.mjs';

const FOLDER = 'tests/emit';

function build(name, ...options) {
  const { status, stdout, stderr } = tercet(['build', `${FOLDER}/cases/${name}`, '--json', ...options]);
  assert.equal(status, 0, stdout || stderr);
  return JSON.parse(stdout).programs[0];
}

const gpu = await device({ execute: false });
const names = readdirSync(`${FOLDER}/cases`).sort();
const programs = names.map((name) => [build(name), build(name, '--minify')]);
const naga = nagaErrors(programs.flat().map(({ code }) => code));

await tally(names, async (name) => {
  const index = names.indexOf(name);
  const [readable, minified] = programs[index];
  for (const [i, { code }] of [readable, minified].entries()) {
    await checked(gpu, () => gpu.createShaderModule({ code }));
    if (!code.startsWith('enable')) assert.equal(naga[2 * index + i], null);
  }
  assert.deepEqual(minified.features, readable.features);
  const features = readable.features.length ? `features: ${readable.features.join(', ')}\n\n` : '';
  golden(`${FOLDER}/expected/${name.replace(/\.\w+$/, '.txt')}`, `${features}${readable.code}\n${minified.code}\n`);
});
