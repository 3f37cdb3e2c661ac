// A case is cases/NAME.ts, one program, and NAME.wgsl, its plain meaning written by hand. Both draw the scene and must
// give the same picture: with placement off, on, and on with --minify. The reference's literal constants are the host
// values (`camera_view` is `camera.view`). Comments in NAME.ts ask for more:
//
//   // @cpu and the like                        ending a line: the stage that `explain` gives its local
//   // @error                                   ending a line: the case is refused there; NAME.txt has the message
//   // varyingSlots <= N or uniformBytes <= N   alone on a line: a bound on the placed program
//   // keeps NAME                               alone on a line: the readable shader still has that function
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { golden, nagaErrors, tally, tercet } from '../rig.mjs';
import { assertSamePicture, build, checkStages, drawWith, reference } from './scene.mjs';

const FOLDER = 'tests/placement/cases';
const shaders = new Map();

function checkBounds(source, program) {
  const measured = { varyingSlots: program.varyingSlots, uniformBytes: program.uniformBlock?.size ?? 0 };
  for (const [, what, bound] of source.matchAll(/^\/\/ (\w+) <= (\d+)$/gm))
    assert(measured[what] <= Number(bound), `${what} is ${measured[what]}, above ${bound}`);
  for (const [, name] of source.matchAll(/^\/\/ keeps (\w+)$/gm))
    assert(program.code.includes(`fn ${name}(`), `\`${name}\` was inlined`);
}

function checkRefused(name, line) {
  const { status, stdout } = tercet(['build', `${FOLDER}/${name}.ts`, '--json']);
  assert.equal(status, 1);
  const errors = JSON.parse(stdout).diagnostics.filter(({ severity }) => severity === 'error');
  assert.deepEqual(errors.map((error) => error.line), [line]);
  golden(`${FOLDER}/${name}.txt`, tercet(['build', `${name}.ts`], { cwd: FOLDER }).stderr);
}

async function checkCase(name) {
  const file = `${FOLDER}/${name}.ts`;
  const source = readFileSync(file, 'utf8');
  const refused = source.split('\n').findIndex((text) => text.endsWith('// @error'));
  if (refused >= 0) return checkRefused(name, refused + 1);

  const { inputs, pixels } = await reference(`${FOLDER}/${name}.wgsl`);
  for (const flags of [['--place', 'off'], ['--place', 'off', '--minify'], [], ['--minify']]) {
    const [program] = await build([file], flags);
    assertSamePicture(await drawWith(program, inputs), pixels, flags.join(' ') || 'placed');
    if (!flags.length) checkBounds(source, program);
    if (!program.features.length) shaders.set(`${name} ${flags.join(' ')}`, program.code);
  }
  return checkStages(file);
}

function checkWithNaga() {
  const names = [...shaders.keys()];
  nagaErrors([...shaders.values()]).forEach((error, i) => assert(!error, `${names[i]}: ${error}`));
}

const chosen = process.argv.slice(2);
const names = readdirSync(FOLDER).filter((name) => name.endsWith('.ts')).map((name) => basename(name, '.ts'));
await tally([...(chosen.length ? chosen : names.toSorted()), 'naga'], (name) => (name === 'naga' ? checkWithNaga() : checkCase(name)));
