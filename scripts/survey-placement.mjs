// Counts the render pipelines under a folder of projects that placement changes:
//
//   node scripts/survey-placement.mjs FOLDER [FILTER…] [--skip PATTERN] [--quiet]
//
// Work has risen where the shader differs from that of `--place off`. Varyings are counted before and after.
import { tercet } from '../tests/rig.mjs';
import { projectsFromArguments } from './projects.mjs';

const { projects, quiet } = projectsFromArguments();

const programsOf = (entry, ...flags) => JSON.parse(tercet(['build', entry, '--json', ...flags]).stdout).programs;

/** From the IR as the front end left it. */
function varyingsAsWritten(dump, { name, code }) {
  const [vertexFunction] = dump.slice(Math.max(0, dump.indexOf(`// ${name}.ir\n`))).match(/^vertex [^]*?^}/m);
  const outputs = vertexFunction.match(/return .*/g).at(-1);
  const builtins = 1 + Number(code.includes('clip_distances'));
  return outputs.replaceAll(/\(.*?\)+/g, '').split(',').length - builtins;
}

const totals = { pipelines: 0, 'with raised work': 0, 'with fewer slots': 0, changed: 0 };
for (const { name, entry } of projects) {
  const dump = tercet(['build', entry, '--dump-ir=read']).stdout;
  const unraised = programsOf(entry, '--place', 'off');
  for (const program of programsOf(entry).filter(({ entryPoints }) => entryPoints.length === 2)) {
    const hasRisen = program.code !== unraised.find((other) => other.name === program.name).code;
    const written = varyingsAsWritten(dump, program);
    const hasShrunk = program.varyingSlots < written;
    totals.pipelines++;
    totals['with raised work'] += hasRisen;
    totals['with fewer slots'] += hasShrunk;
    totals.changed += hasRisen || hasShrunk;
    const change = `${hasRisen ? 'raised, ' : ''}${written} to ${program.varyingSlots} slots`;
    if (!quiet && (hasRisen || hasShrunk)) console.log(`${name} ${program.name}: ${change}`);
  }
}
console.log(Object.entries(totals).map(([what, count]) => `${count} ${what}`).join(', '));
