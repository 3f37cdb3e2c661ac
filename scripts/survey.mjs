// Compiles every project under a folder, and has Dawn create each root's pipeline from the manifest alone, readable
// and minified:
//
//   node scripts/survey.mjs FOLDER [FILTER…] [--skip PATTERN] [--quiet]
//
// The options are those of projects.mjs. The exit status is 0 when every project compiled.
import { relative } from 'node:path';
import { createPipelines } from '../tests/pipelines.mjs';
import { device, tercet } from '../tests/rig.mjs';
import { projectsFromArguments } from './projects.mjs';

const { top, projects, quiet } = projectsFromArguments();

function build(entry, flags) {
  const { status, stdout, stderr } = tercet(['build', entry, '--json', ...flags]);
  if ((status === 0 || status === 1) && stdout) return JSON.parse(stdout);
  return { programs: [], diagnostics: [], crash: `${['build', ...flags].join(' ')} ended with ${status}: ${stderr.split('\n')[0]}` };
}

async function judgeRoot(program, minified) {
  if (!minified) return { outcome: 'invalid', text: `${program.name}: missing when minified` };
  for (const [form, version] of Object.entries({ readable: program, minified })) {
    const error = await createPipelines(gpu, version).then(() => null, (thrown) => thrown);
    if (error) return { outcome: 'invalid', text: `${program.name}, ${form}: ${error.message}` };
  }
  return { outcome: 'ok', text: `${program.name}: ${program.kind}, ${program.code.length} bytes, ${minified.code.length} minified` };
}

/** A row for each root that compiled, and for each error. */
async function survey(entry) {
  const [readable, minified] = [build(entry, []), build(entry, ['--minify'])];
  const crash = readable.crash ?? minified.crash;
  if (crash) return [{ outcome: 'crashed', text: crash }];
  const rows = [];
  for (const program of readable.programs) {
    rows.push(await judgeRoot(program, minified.programs.find(({ name }) => name === program.name)));
  }
  for (const { severity, file, line, column, message } of readable.diagnostics) {
    const position = file ? `${relative(top, file)}:${line}:${column}: ` : '';
    if (severity === 'error') rows.push({ outcome: 'refused', text: position + message });
  }
  return rows.length ? rows : [{ outcome: 'empty', text: 'no roots' }];
}

const gpu = await device({ execute: false });

const counts = { ok: 0, invalid: 0, refused: 0, crashed: 0, empty: 0 };
let whole = 0;
for (const { name, entry } of projects) {
  const rows = await survey(entry);
  const shown = rows.filter(({ outcome }) => !quiet || outcome !== 'ok');
  if (shown.length) console.log(name);
  for (const { outcome, text } of shown) console.log(`  ${outcome.padEnd(8)} ${text}`);
  for (const { outcome } of rows) counts[outcome]++;
  whole += rows.every(({ outcome }) => outcome === 'ok');
}
console.log(`roots: ${counts.ok} accepted by Dawn, ${counts.invalid} rejected; ${counts.refused} errors`);
console.log(`projects: ${whole} of ${projects.length} compiled whole; ${counts.empty} with no roots, ${counts.crashed} crashed`);
process.exit(whole && whole === projects.length ? 0 : 1);
