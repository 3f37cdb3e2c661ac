// Each example draws what its split by hand draws, with no more work per fragment and no more varying slots.
// VERBOSE=1 prints the figures.
import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { basename } from 'node:path';
import { tally, tercet } from '../rig.mjs';
import { assertSamePicture, build, checkStages, drawWith, reference } from './scene.mjs';

const MOVES_DATA = /^(construct|extract|insert|swizzle|var|access|load|store)$/;

/** The arithmetic of one run of the fragment stage, in components, from the IR of the finished text. */
function fragmentWork(code, entry) {
  const { stdout } = tercet(['build', '--dump-ir=read', code]);
  const bodies = new Map([...stdout.matchAll(/^\w+ (\w+)\([^]*?^}/gm)].map(([body, name]) => [name, body]));
  const workOf = (name) => {
    assert(!/\bloop\b/.test(bodies.get(name)), 'a loop cannot be counted');
    const ops = [...bodies.get(name).matchAll(/: (\S+) = (\w+) ?@?(\w*)/g)];
    return ops.reduce((sum, [, type, op, callee]) => {
      if (op === 'call') return sum + workOf(callee);
      return sum + (MOVES_DATA.test(op) ? 0 : (type.match(/^(?:vec|mat)(\d)/)?.[1] ?? 1) * (type.match(/x(\d)/)?.[1] ?? 1));
    }, 0);
  };
  return workOf(entry);
}

async function checkAgainstHand(name) {
  const hand = `examples/hand/${name}.wgsl`;
  const { code, inputs, pixels } = await reference(hand);
  const figures = {};
  for (const place of ['off', 'auto']) {
    const [program] = await build([`examples/${name}.ts`], ['--entry', name, '--place', place]);
    assertSamePicture(await drawWith(program, inputs), pixels, place, { tolerance: 2e-3 });
    const work = fragmentWork(`${program.folder}/${name}.wgsl`, program.entryPoints.at(-1).name);
    figures[place] = { work, slots: program.varyingSlots };
  }
  figures.hand = { work: fragmentWork(hand, 'fs'), slots: code.match(/struct Varyings[^}]*/)[0].match(/@location/g).length };
  if (process.env.VERBOSE) console.log(name, JSON.stringify(figures));
  assert(figures.hand.work > 0 && figures.auto.work <= figures.hand.work, `more work than by hand: ${JSON.stringify(figures)}`);
  assert(figures.auto.slots <= figures.hand.slots, `more slots than by hand: ${JSON.stringify(figures)}`);
}

const namesIn = (folder, extension) => readdirSync(folder).filter((name) => name.endsWith(extension)).map((name) => basename(name, extension));
const splitByHand = namesIn('examples/hand', '.wgsl');
await tally(namesIn('examples', '.ts'), async (name) => {
  if (splitByHand.includes(name)) await checkAgainstHand(name);
  checkStages(`examples/${name}.ts`);
});
