// What may be missing is compiled both ways where the app tests for that.
// outcomes: specialized, specialized, specialized, specialized, specialized, specialized
import { d } from 'typegpu';
import { output } from './lib/harness.ts';

const twice = (x: number) => { 'use gpu'; return x * 2; };
const square = (x: number) => { 'use gpu'; return x * x; };
const negate = (x: number) => { 'use gpu'; return -x; };
const EFFECTS = { twice, square };
const BY_NAME = new Map([['twice', twice]]);

function effectOf(name: string) {
  let effect = square;
  switch (name) {
    case 'twice': effect = twice;
  }
  return effect;
}

export async function run(root, { mode }) {
  const out = output(root, 7), results = [];
  let finish = null, limit, fog, mask;
  function draw(name: string) {
    root.createGuardedComputePipeline(() => {
      'use gpu';
      out.$[0] = 3;
      if (finish !== null) out.$[0] = finish(out.$[0]);
      if (limit !== undefined) out.$[0] += limit;
    }).dispatchThreads();
    root.createGuardedComputePipeline(() => {
      'use gpu';
      out.$[1] = 7;
      if (fog !== undefined) out.$[1] = fog.density;
      if (mask !== undefined) out.$[1] += mask.$;
    }).dispatchThreads();
    const last = finish ?? square;
    root.createGuardedComputePipeline(() => { 'use gpu'; out.$[2] = last(d.f32(5)); }).dispatchThreads();
    const listed = EFFECTS[name] ?? negate, mapped = BY_NAME.get(name) ?? square;
    root.createGuardedComputePipeline(() => { 'use gpu'; out.$[3] = listed(d.f32(-5)); out.$[4] = mapped(d.f32(5)); }).dispatchThreads();
    const switched = effectOf(name);
    root.createGuardedComputePipeline(() => { 'use gpu'; out.$[5] = switched(d.f32(5)); }).dispatchThreads();
    finishWith(EFFECTS[name], { last: finish ?? undefined });
    return out.read();
  }
  function finishWith(first = negate, { last = square }) {
    root.createGuardedComputePipeline(() => { 'use gpu'; out.$[6] = last(first(d.f32(3))); }).dispatchThreads();
  }
  function fill() {
    finish = twice;
    limit = 100;
    fog = { density: 2 };
    mask = root.createUniform(d.f32, 30);
  }
  results.push(await draw(mode));
  fill();
  results.push(await draw(`no ${mode}`));
  return results;
}
