// node tests/random-programs/long-run.mjs [COUNT [FIRST_SEED]] [--shrink HOW_MANY]
//
// Prints each fault, the first few of them shrunk, and the totals. naga checks every shader too.
import { parseArgs } from 'node:util';
import { nagaErrors } from '../rig.mjs';
import { isFault, shrunk, verdicts } from './search.mjs';

const { values, positionals } = parseArgs({ allowPositionals: true, options: { shrink: { type: 'string', default: '3' } } });
const [count = 20_000, first = 1] = positionals.map(Number);
const totals = { same: 0, refused: 0, mismatch: 0, invalid: 0, error: 0, crash: 0, 'rejected by naga': 0 };
const shaders = [];
let toShrink = Number(values.shrink);

function askNaga() {
  for (const error of nagaErrors(shaders.splice(0)).filter(Boolean)) {
    totals['rejected by naga']++;
    console.log(`naga: ${error}`);
  }
}

for await (const verdict of verdicts(first, count, { onShader: (code) => shaders.push(code) })) {
  totals[verdict.kind]++;
  if (isFault(verdict)) console.log(`seed ${verdict.seed}: ${verdict.kind}: ${verdict.message.split('\n')[0]}`);
  if (isFault(verdict) && toShrink-- > 0) console.log(await shrunk(verdict));
  if (shaders.length >= 300) askNaga();
}
askNaga();
console.log(Object.entries(totals).map(([kind, total]) => `${total} ${kind}`).join(', '));
process.exit(totals.same + totals.refused === count && !totals['rejected by naga'] ? 0 : 1);
