// node tests/random-programs/long-run.mjs [--from SEED] [--count N] [--forms readable,minified,reread] [--shrink N]
//
// Prints each fault, the first few of them shrunk, and the totals so far every few hundred seeds, so that a run can be
// split or resumed. naga checks every shader too.
import { parseArgs } from 'node:util';
import { nagaErrors } from '../rig.mjs';
import { isFault, shrunk, verdicts } from './search.mjs';

const REPORT_EVERY = 300;

const text = (fallback) => ({ type: 'string', default: fallback });
const { values } = parseArgs({ options: { from: text('1'), count: text('20000'), shrink: text('3'), forms: text() } });
const [first, count, forms] = [Number(values.from), Number(values.count), values.forms?.split(',')];
const totals = { same: 0, refused: 0, mismatch: 0, invalid: 0, error: 0, crash: 0, 'rejected by naga': 0 };
const shaders = [];
let toShrink = Number(values.shrink);

function report(last) {
  for (const error of nagaErrors(shaders.splice(0)).filter(Boolean)) {
    totals['rejected by naga']++;
    console.log(`naga: ${error}`);
  }
  const counts = Object.entries(totals).map(([kind, total]) => `${total} ${kind}`);
  console.log(`seeds ${first} to ${last}: ${counts.join(', ')}`);
}

for await (const verdict of verdicts(first, count, { forms, onShader: (code) => shaders.push(code) })) {
  const done = verdict.seed - first + 1;
  totals[verdict.kind]++;
  if (isFault(verdict)) console.log(`seed ${verdict.seed}: ${verdict.kind}: ${verdict.message.split('\n')[0]}`);
  if (isFault(verdict) && toShrink-- > 0) console.log(await shrunk(verdict, { forms }));
  if (done === count || done % REPORT_EVERY === 0) report(verdict.seed);
}
process.exit(totals.same + totals.refused === count && !totals['rejected by naga'] ? 0 : 1);
