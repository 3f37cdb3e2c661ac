// Random programs on Dawn, before and after the optimiser: node device.test.mjs [FIRST_SEED [COUNT]].
// COUNT programs run. Ten times as many are only compiled, to see that WGSL's rules for
// constants and uniformity still hold. A failure is shrunk; VERBOSE=1 shows it.
import { checked, device, execute, nagaErrors, tally, tool } from '../rig.mjs';
import { generate, generateAnyKind } from './generate.mjs';
import { difference, observe } from './harness.mjs';
import { shrink } from './shrink.mjs';

const [first = 0, count = 8] = process.argv.slice(2).map(Number);
const RECIPES = [
  ['minify', 'tight'],
  ['pipeline', 'wgsl'],
  ['inline', 'promote-all', 'fold', 'number', 'pipeline', 'wgsl'],
  ];
const NAGA = 'naga';

const gpu = await device();
const validator = await device({ execute: false });

/** Override-expressions are evaluated only when a pipeline is made. */
function refusal(code) {
  const compute = () => ({ module: validator.createShaderModule({ code }) });
  const made = checked(validator, () => validator.createComputePipeline({ layout: 'auto', compute: compute() }));
  return made.then(() => null, (error) => error.message);
}

/** What goes wrong, or null. Nothing can with a program that Dawn refuses. */
async function fault(program, recipes, runs) {
  if (await refusal(program)) return null;
  const expected = runs && (await observe(gpu, program, { trials: 3 }));
  for (const recipe of recipes) {
    const { status, stdout, stderr } = execute(tool('passes'), recipe, { input: program });
    let message = status === 0 ? await refusal(stdout) : stderr || 'it crashes';
    if (runs) message ??= difference(expected, await observe(gpu, stdout, { like: program, trials: 3 }));
    if (message) return { recipe, message };
  }
  return null;
}

async function check(seed) {
  const runs = seed < first + count;
  const program = runs ? generate(seed) : generateAnyKind(seed);
  if (await refusal(program)) throw new Error(`the program is not valid: ${await refusal(program)}`);
  const found = await fault(program, RECIPES, runs);
  if (!found) return;
  const small = await shrink(program, (candidate) => fault(candidate, [found.recipe], runs));
  throw new Error(`${found.recipe.join(' ')}: ${(await fault(small, [found.recipe], runs)).message}\n${small}`);
}

/** naga is stricter about some things and refuses many of the programs themselves. */
function checkWithNaga(seeds) {
  const programs = seeds.map(generateAnyKind);
  const accepted = nagaErrors(programs).flatMap((error, i) => (error ? [] : [i]));
  if (!accepted.length) throw new Error('naga accepts no program');
  const cases = accepted.flatMap((i) => RECIPES.map((recipe) => ({ recipe, seed: seeds[i], input: programs[i] })));
  const errors = nagaErrors(cases.map(({ recipe, input }) => execute(tool('passes'), recipe, { input }).stdout));
  const faults = errors.flatMap((error, i) => (error ? [`${cases[i].seed}, ${cases[i].recipe.join(' ')}: ${error.trim()}`] : []));
  if (faults.length) throw new Error(faults.join('\n'));
}

const seeds = Array.from({ length: 11 * count }, (_, i) => first + i);
await tally([...seeds, NAGA], (name) => (name === NAGA ? checkWithNaga(seeds) : check(name)));
