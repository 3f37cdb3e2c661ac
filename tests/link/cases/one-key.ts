// One value of the app that makes several choices makes those that belong together.
// outcomes: specialized, specialized
import { d } from 'typegpu';
import { output } from './lib/harness.ts';

const increment = (x: number) => { 'use gpu'; return x + 1; };
const twice = (x: number) => { 'use gpu'; return x * 2; };
const square = (x: number) => { 'use gpu'; return x * x; };
const negate = (x: number) => { 'use gpu'; return -x; };
const ENCODERS = { once: increment, twice };
const DECODERS = { twice: square, once: negate };
const FILTERS = new Map([['twice', negate], ['once', twice]]);

function switched(name: string) {
  switch (name) {
    default: return increment;
    case 'twice': return square;
  }
}

export async function run(root, { mode, count }) {
  const out = output(root, 6), results = [];
  for (const [name, index] of JSON.parse(`[["${mode}", ${count - 3}], ["once", 1]]`)) {
    const [encode, decode, filter, last] = [ENCODERS[name], DECODERS[name], FILTERS.get(name), switched(name)];
    root.createGuardedComputePipeline(() => {
      'use gpu';
      const x = d.f32(5);
      out.$[0] = encode(x);
      out.$[1] = decode(x);
      out.$[2] = filter(x);
      out.$[3] = last(x);
    }).dispatchThreads();
    const tested = index ? twice : increment, indexed = [square, negate][index];
    root.createGuardedComputePipeline(() => { 'use gpu'; out.$[4] = tested(d.f32(5)); out.$[5] = indexed(d.f32(5)); }).dispatchThreads();
    results.push(await out.read());
  }
  return results;
}
