// Reads of one changing variable at different moments give different values.
// outcomes: specialized, specialized, specialized, specialized, specialized, specialized, specialized, specialized, specialized
import { d, tgpu } from 'typegpu';
import { output } from './lib/harness.ts';

const increment = (x: number) => { 'use gpu'; return x + 1; };
const twice = (x: number) => { 'use gpu'; return x * 2; };

export async function run(root, { scale }) {
  const out = output(root, 14);

  const buffers = [root.createMutable(d.f32, 1), root.createMutable(d.f32, 10)];
  let side = 0;
  const flip = () => { side ^= 1; };
  function step(place: number) {
    const source = buffers[side];
    flip();
    const target = buffers[side];
    root.createGuardedComputePipeline(() => { 'use gpu'; target.$ += source.$; out.$[place] = target.$; }).dispatchThreads();
  }
  step(0);
  step(1);

  let operation = increment;
  const first = operation, replace = () => { operation = twice; };
  replace();
  root.createGuardedComputePipeline(() => { 'use gpu'; out.$[2] = first(d.f32(5)); out.$[3] = operation(d.f32(5)); }).dispatchThreads();

  const settings = { gain: scale * 1.5 }, halve = () => { settings.gain *= 0.5; };
  const gainSlot = tgpu.slot(settings.gain), gain = tgpu.const(d.f32, settings.gain);
  const readGain = tgpu.fn([], d.f32)(() => gainSlot.$);
  halve();
  const readHalf = readGain.with(gainSlot, settings.gain);
  halve();
  root.createGuardedComputePipeline(() => {
    'use gpu';
    out.$[4] = readGain() + gain.$ * 10;
    out.$[5] = readHalf();
    out.$[6] = settings.gain;
  }).dispatchThreads();

  let current, previous;
  const advance = () => { previous = current; current = root.createMutable(d.f32, 10); };
  advance();
  advance();
  root.createGuardedComputePipeline(() => { 'use gpu'; current.$ += previous.$ + 1; out.$[7] = previous.$; }).dispatchThreads();

  class Chain {
    last = root.createMutable(d.f32, 1);
    extend() {
      const source = this.last;
      this.last = root.createMutable(d.f32, 20);
      const target = this.last;
      root.createGuardedComputePipeline(() => { 'use gpu'; target.$ += source.$; out.$[8] += target.$; }).dispatchThreads();
    }
  }
  class Pair {
    front = root.createMutable(d.f32, 1);
    back = root.createMutable(d.f32, 10);
    get current() { return this.front; }
    swap() { const old = this.front; this.front = this.back; this.back = old; }
  }
  const pair = new Pair(), sides = [];
  for (const _ of [0, 1]) {
    sides.push(pair.current);
    pair.swap();
  }
  const before = pair.current;
  pair.swap();
  const after = pair.current;
  root.createGuardedComputePipeline(() => { 'use gpu'; after.$ += before.$; out.$[12] = after.$; }).dispatchThreads();
  root.createGuardedComputePipeline(() => { 'use gpu'; out.$[13] = sides[0].$ * 100 + sides[1].$; }).dispatchThreads();

  const chain = new Chain();
  chain.extend();
  chain.extend();

  let length = scale * 8;
  const tile = tgpu.workgroupVar(d.arrayOf(d.f32, length));
  const grow = () => { length *= 2; };
  grow();
  root.createGuardedComputePipeline(() => { 'use gpu'; out.$[9] = tile.$.length + d.f32(length) * 100; }).dispatchThreads();

  let mode = 'sum';
  const modeAtStart = mode;
  const change = () => { mode = 'product'; };
  function report(place: number) {
    root.createGuardedComputePipeline(() => {
      'use gpu';
      out.$[place] = (modeAtStart === 'sum' ? 1 : 2) + (mode === 'sum' ? 10 : 20);
    }).dispatchThreads();
  }
  report(10);
  change();
  report(11);
  return out.read();
}
