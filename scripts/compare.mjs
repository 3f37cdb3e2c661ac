// Runs every project under a folder with the real TypeGPU, and compares each pipeline that it makes with the
// compiler's: the bind group layouts, and the results on Dawn from the same seeded resources.
//
//   node scripts/compare.mjs FOLDER [FILTER…] [--skip PATTERN] [--quiet]
//
// It runs the projects' code, with a mock of the browser, so point it only at code that you trust. The options are
// those of projects.mjs. The exit status is 0 when every pipeline compiled and none differs.
import { execute } from '../tests/rig.mjs';
import { isFault, OUTCOMES } from '../tests/typegpu/compare.mjs';
import { projectsFromArguments } from './projects.mjs';

const TRIALS = 3;

const { projects, quiet } = projectsFromArguments();

/** On random input a shader may loop for ever, and only the end of its process stops it. */
function compareApart(entry, trials) {
  const script = `import { device } from '${new URL('../tests/rig.mjs', import.meta.url)}';
    import { compare } from '${new URL('../tests/typegpu/compare.mjs', import.meta.url)}';
    const devices = { runner: await device(), validator: await device({ execute: false }) };
    process.stdout.write(JSON.stringify(await compare(devices, process.argv[1], { trials: ${trials} })), () => process.exit(0));`;
  const run = execute(process.execPath, ['--input-type=module', '-e', script, entry], { timeout: 90_000, killSignal: 'SIGKILL' });
  if (run.status === 0) return JSON.parse(run.stdout);
  if (trials) return compareApart(entry, 0);
  return { rows: [{ outcome: 'refused', name: entry, detail: run.stderr.trim().split('\n')[0] }] };
}

const all = [];
for (const { name, entry } of projects) {
  const { rows, stop } = compareApart(entry, TRIALS);
  const shown = rows.filter((row) => !quiet || isFault(row));
  if (shown.length || !quiet) console.log(stop ? `${name} (stopped early: ${stop})` : name);
  for (const row of shown) console.log(`  ${row.outcome.padEnd(8)} ${row.name}${row.detail ? `: ${row.detail}` : ''}`);
  all.push(...rows);
}
for (const [outcome, meaning] of Object.entries(OUTCOMES)) {
  const rows = all.filter((row) => row.outcome === outcome);
  const computes = rows.filter(({ kind }) => kind === 'compute').length;
  console.log(`${`${rows.length}`.padStart(4)} ${outcome.padEnd(8)} ${meaning}${computes ? ` (${computes} compute)` : ''}`);
}
process.exit(all.length && !all.some(isFault) ? 0 : 1);
