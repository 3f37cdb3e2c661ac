// Judges the compiler by the real TypeGPU: for each pipeline of an app, the layouts must be the same, and the two
// shaders must leave the same results on Dawn from the same seeded resources.
import { existsSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { difference, isTelling, observe } from '../behaviour/harness.mjs';
import { createPipelines } from '../pipelines.mjs';
import { execute, scratch, tercet } from '../rig.mjs';

/** From best to worst. The first five are no fault of the compiler's. */
export const OUTCOMES = {
  agrees: 'same layouts and results',
  placed: 'same layouts, and the same results with `--place off`',
  quiet: 'same layouts and results, but the shaders wrote too little to tell',
  unrun: 'same layouts; not run, for the reason given',
  package: 'made inside a package, and so no root',
  differs: 'same layouts, other results',
  layout: 'other layouts',
  refused: 'not compiled',
};

export const isFault = ({ outcome }) => Object.keys(OUTCOMES).indexOf(outcome) > 4;

const LAYOUT_DEFAULTS = {
  buffer: { type: 'uniform' },
  sampler: { type: 'filtering' },
  texture: { sampleType: 'float', viewDimension: '2d', multisampled: false },
  storageTexture: { access: 'write-only', format: undefined, viewDimension: '2d' },
  externalTexture: {},
};

export function record(entry) {
  const output = join(scratch, 'record.json');
  rmSync(output, { force: true });
  const script = fileURLToPath(new URL('record.mjs', import.meta.url));
  const run = execute(process.execPath, ['--enable-source-maps', script, entry, output]);
  return existsSync(output) ? JSON.parse(readFileSync(output, 'utf8')) : { pipelines: [], stop: `ended with ${run.status}` };
}

function layoutText(entry) {
  const [kind, defaults] = Object.entries(LAYOUT_DEFAULTS).find(([name]) => entry?.[name]) ?? [];
  if (!kind) return 'missing';
  const settings = Object.entries(defaults).map(([key, fallback]) => entry[kind][key] ?? fallback);
  return `${kind}(${settings}) for stages ${entry.visibility}`;
}

/** The manifest lists only the bindings that the shader declares, and TypeGPU whole groups. */
async function layoutDifference(validator, program, theirs) {
  for (const ours of program.bindings) {
    const same = theirs.bindings.find(({ group, binding }) => group === ours.group && binding === ours.binding);
    if (layoutText(ours) !== layoutText(same))
      return `${ours.name} (${ours.group}, ${ours.binding}) is ${layoutText(ours)}, and TypeGPU's is ${layoutText(same)}`;
  }
  return createPipelines(validator, { ...program, bindings: theirs.bindings }).then(() => null, (error) => error.message);
}

async function judge({ validator, runner }, program, theirs, trials) {
  const mismatch = await layoutDifference(validator, program, theirs);
  if (mismatch) return { outcome: 'layout', detail: mismatch };
  const holes = [...program.overrides, ...program.inputs];
  if (holes.length) return { outcome: 'unrun', detail: `reads ${holes[0].name}` };
  if (program.entryPoints.every(({ stage }) => stage === 'vertex')) return { outcome: 'unrun', detail: 'has no fragment stage' };
  if (!trials) return { outcome: 'unrun', detail: 'a shader of this app is too slow' };
  const options = { drawsTogether: true, trials };
  theirs.observed ??= await observe(runner, theirs.code, options).catch((error) => error);
  if (theirs.observed instanceof Error) return { outcome: 'unrun', detail: theirs.observed.message };
  const detail = await observe(runner, program.code, options)
    .then((observed) => difference(theirs.observed, observed, { comparesUse: false }), (error) => error.message);
  return { outcome: detail ? 'differs' : theirs.observed.some(isTelling) ? 'agrees' : 'quiet', detail };
}

/** The manifest has the line on which a root's expression starts, and a stack trace that of the method's name. */
function isMadeAt(program, { file, line }) {
  if (program.kind === 'library' || program.line > line || realpathSync(program.file) !== file) return false;
  const between = readFileSync(file, 'utf8').split('\n').slice(program.line - 1, line - 1);
  return !between.some((text) => /create\w+Pipeline/.test(text));
}

/** The folder of the nearest package.json, or else of the file. */
function packageFolder(file) {
  for (let folder = dirname(file); folder !== dirname(folder); folder = dirname(folder))
    if (existsSync(join(folder, 'package.json'))) return folder;
  return dirname(file);
}

/** One call site may give several programs, for its contexts and variants. The best match counts. */
async function bestMatch(devices, programs, theirs, { folder, trials }) {
  const ranks = Object.keys(OUTCOMES);
  const candidates = programs.filter((program) => theirs.callers.some((caller) => isMadeAt(program, caller)));
  const site = theirs.callers.find(({ file }) => !/\/(node_modules\/typegpu|tests\/typegpu\/record\.mjs)(\/|$)/.test(file));
  const isOwn = site?.file.startsWith(folder) && !site.file.slice(folder.length).includes('node_modules');
  let best = { outcome: isOwn || candidates.length ? 'refused' : 'package', name: `${site?.file}:${site?.line}` };
  for (const program of candidates) {
    const verdict = await judge(devices, program, theirs, trials);
    if (ranks.indexOf(verdict.outcome) < ranks.indexOf(best.outcome)) best = { ...verdict, name: program.name, kind: program.kind };
    if (best.outcome === 'agrees') break;
  }
  return best;
}

/**
 * `{ rows, stop, diagnostics }`: a row for each different pipeline that the app made, why it stopped early if it did,
 * and what the compiler said. `devices` has a `validator` and a `runner`. With no `trials`, only layouts are compared.
 */
export async function compare(devices, entry, { trials = 5, recorded = record(entry) } = {}) {
  const build = (...flags) => JSON.parse(tercet(['build', entry, '--json', ...flags]).stdout || '{}');
  const { programs = [], diagnostics = [] } = build();
  const options = { folder: packageFolder(realpathSync(entry)), trials };
  const rows = [];
  for (const theirs of new Map(recorded.pipelines.map((pipeline) => [pipeline.code, pipeline])).values()) {
    const row = await bestMatch(devices, programs, theirs, options);
    // Interpolating a moved value rounds differently, which a steep function can make visible.
    const unplaced = row.outcome === 'differs' && (await bestMatch(devices, build('--place', 'off').programs, theirs, options));
    rows.push(unplaced?.outcome === 'agrees' ? { ...unplaced, outcome: 'placed' } : row);
  }
  return { rows, stop: recorded.stop, diagnostics };
}
