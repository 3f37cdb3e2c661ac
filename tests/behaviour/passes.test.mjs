// Random programs through random orders of the passes, judged by the IR's interpreter and its verifier:
// node passes.test.mjs [FIRST_SEED [COUNT]]. A failure is shrunk; VERBOSE=1 shows it.
import { execute, tally, tool } from '../rig.mjs';
import { generateAnyKind } from './generate.mjs';
import { Random } from './random.mjs';
import { shrink } from './shrink.mjs';

const [first = 0, count = 120] = process.argv.slice(2).map(Number);
const PASSES = ['inline', 'promote', 'promote-all', 'promote-all', 'fold', 'number', 'dead'];

const run = (steps, input) => execute(tool('passes'), steps, { input });

function recipes(seed) {
  const random = new Random(seed);
  const shuffled = Array.from({ length: 1 + random.below(5) }, () => random.pick(PASSES));
  return [
    ['pipeline', 'reread'],
    ['minify', 'reread-tight'],
    ['inline', 'promote-all', 'fold', 'number', 'dead', 'demote', 'lower', 'reread'],
    [...shuffled, ...random.pick([['pipeline', 'reread'], ['minify', 'reread-tight']])],
    ['promote-all', 'inline', 'demote'],
  ];
}

/** What goes wrong, or null. Nothing can with a program that is not valid. */
function fault(program, start, recipe) {
  const { status, stdout, stderr } = run([...start, 'run', ...recipe.flatMap((step) => [step, 'run'])], program);
  const [expected, ...results] = stdout.trimEnd().split('\n');
  if (!expected && status === 1) return null;
  const wrong = results.findIndex((result) => result !== expected);
  if (wrong >= 0) return `the result changes at ${recipe[wrong]}`;
  return status === 0 ? null : `${recipe[results.length]} fails: ${stderr}`;
}

async function check(seed) {
  const program = generateAnyKind(seed);
  const start = seed % 2 || program.includes('Barrier') ? [] : ['relabel'];
  const steps = [[], ...recipes(seed)].flatMap((recipe) => ['restart', ...start, ...recipe, 'run']);
  const { status, stdout, stderr } = run(steps, program);
  if (status === 0 && new Set(stdout.trimEnd().split('\n')).size === 1) return;
  const recipe = recipes(seed).find((candidate) => fault(program, start, candidate));
  if (!recipe) throw new Error(`the program does not run: ${stderr}\n${program}`);
  const small = await shrink(program, (candidate) => fault(candidate, start, recipe));
  throw new Error(`${[...start, ...recipe].join(' ')}: ${fault(small, start, recipe)}\n${small}`);
}

await tally(Array.from({ length: count }, (_, i) => first + i), check);
