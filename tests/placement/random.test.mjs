// Draws random renderFns and pipelines with placement on and off: node tests/placement/random.test.mjs [COUNT [FIRST SEED]]
//
// Dawn judges the limits, since it refuses a pipeline beyond them. Odd batches are minified. To show that the
// comparison can fail, it also runs on a compiler with a wrong rule planted in it (wrong_rule.c).
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { project, tally, tool } from '../rig.mjs';
import { generate, INPUTS, nameOf } from './generate.mjs';
import { assertSamePicture, build, drawWith } from './scene.mjs';

const BATCH = 25;
const WRONG_RULES = ['ABS', 'MAX', 'MULTIPLY'];
const [count = 250, first = -50] = process.argv.slice(2).map(Number);

function sources(start) {
  const seeds = Array.from({ length: BATCH }, (_, i) => start + i);
  const folder = project(Object.fromEntries(seeds.map((seed) => [`${nameOf(seed)}.ts`, generate(seed)])));
  return seeds.map((seed) => join(folder, `${nameOf(seed)}.ts`));
}

let batch = {};
async function programsOf(seed) {
  const start = seed - ((seed - first) % BATCH);
  if (batch.start !== start) {
    const files = sources(start);
    const flags = Math.floor(start / BATCH) % 2 ? ['--minify'] : [];
    batch = { start, programs: Promise.all([build(files, ['--place', 'off']), build(files, flags)]) };
  }
  return (await batch.programs).map((programs) => programs.find(({ name }) => name === nameOf(seed)));
}

// A condition on an interpolated value is an edge, which rounding can move.
async function compare(plain, placed) {
  assertSamePicture(await drawWith(placed, INPUTS), await drawWith(plain, INPUTS), placed.name, { strays: 8 });
}

async function checkWrongRule(op) {
  process.env.WRONG_OP = op;
  for (let start = 0; start < 4 * BATCH; start += BATCH) {
    const files = sources(start);
    const [plain, right, wrong] = [await build(files, ['--place', 'off']), await build(files), await build(files, [], tool('wrong_rule'))];
    for (const i of plain.keys()) {
      const error = wrong[i].code === right[i].code ? null : await compare(plain[i], wrong[i]).catch((thrown) => thrown);
      if (error?.message.includes('pixels differ')) return;
    }
  }
  assert.fail('no picture shows it');
}

const seeds = Array.from({ length: count }, (_, i) => first + i);
await tally([...seeds, ...(process.argv[2] ? [] : WRONG_RULES)], async (name) =>
  typeof name === 'number' ? compare(...(await programsOf(name))) : checkWrongRule(name));
