// Judges the minifier on any folders of WGSL: node scripts/survey-wgsl.mjs FOLDER…
//
// What Dawn accepts must minify to something that Dawn accepts, and that naga accepts if it accepted the input; or else
// be refused by name. What Dawn rejects must be rejected. Prints each file that breaks this, and the totals.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { device, nagaErrors } from '../tests/rig.mjs';
import { dawnError, minifyAll } from '../tests/wgsl/judge.mjs';

const BATCH = 500;
const gpu = await device({ execute: false });

/** Halves a batch that crashes the compiler, until the file at fault is alone. */
function minifySafely(modules) {
  try {
    return minifyAll(modules);
  } catch (error) {
    if (modules.length === 1) return [{ crash: error.message }];
    const half = modules.length >> 1;
    return [...minifySafely(modules.slice(0, half)), ...minifySafely(modules.slice(half))];
  }
}

/** The file's outcome, and the message behind it if it is a fault. */
async function outcomeOf(input, { output, error, crash }) {
  if (crash) return ['crashed', crash];
  const theirs = await dawnError(gpu, input);
  if (theirs) return error ? ['rejected by both'] : ['wrongly accepted', theirs];
  if (error) return error.message.endsWith('is not supported') ? ['refused by name'] : ['wrongly rejected', error.message];
  const broken = await dawnError(gpu, output);
  return broken ? ['broken for Dawn', broken] : ['minified'];
}

async function surveyBatch(files) {
  const inputs = files.map((file) => readFileSync(file, 'utf8'));
  const results = minifySafely(inputs);
  const outcomes = [];
  for (const [i, input] of inputs.entries()) outcomes.push(await outcomeOf(input, results[i]));

  const minified = [...files.keys()].filter((i) => outcomes[i][0] === 'minified');
  const afterwards = nagaErrors(minified.map((i) => results[i].output));
  const doubted = minified.map((i, k) => [i, afterwards[k]]).filter(([, error]) => error);
  const before = nagaErrors(doubted.map(([i]) => inputs[i]));
  doubted.forEach(([i, error], k) => (outcomes[i] = before[k] ? ['minified'] : ['broken for naga', error]));
  return outcomes;
}

let faults = 0;
for (const folder of process.argv.slice(2)) {
  const names = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const files = names.map(({ parentPath, name }) => join(parentPath, name)).filter((file) => file.endsWith('.wgsl')).toSorted();
  const totals = new Map();
  for (let start = 0; start < files.length; start += BATCH) {
    const batch = files.slice(start, start + BATCH);
    for (const [i, [outcome, fault]] of (await surveyBatch(batch)).entries()) {
      totals.set(outcome, (totals.get(outcome) ?? 0) + 1);
      if (!fault) continue;
      faults++;
      console.log(`${batch[i]}: ${outcome}: ${fault.replaceAll(/\s+/g, ' ').slice(0, 200)}`);
    }
  }
  console.log(`${folder}: ${files.length} files: ${[...totals].map(([outcome, count]) => `${count} ${outcome}`).join(', ')}`);
}
process.exit(faults ? 1 : 0);
