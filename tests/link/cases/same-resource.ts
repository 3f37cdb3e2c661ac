// One resource that a shader may come by under two names has one binding.
// outcomes: specialized, compiled, specialized, compiled, compiled
import { d, tgpu } from 'typegpu';
import { output } from './lib/harness.ts';

export async function run(root) {
  const out = output(root, 8);

  const front = root.createMutable(d.f32, 1), back = root.createMutable(d.f32, 10);
  let shown = front;
  const add = () => root.createGuardedComputePipeline(() => { 'use gpu'; front.$ += shown.$; out.$[0] += front.$; }).dispatchThreads();
  const turn = () => { shown = back; };
  add();
  turn();
  add();

  let total, sum;
  const getTotal = () => (total ??= root.createMutable(d.f32, 1));
  function getSum() {
    if (!sum) sum = tgpu.privateVar(d.f32);
    return sum;
  }
  const totals = [getTotal(), getTotal()], sums = [getSum(), getSum()];
  root.createGuardedComputePipeline(() => {
    'use gpu';
    totals[0].$ += 1;
    sums[0].$ = 5;
    out.$[1] = totals[1].$ + sums[1].$;
  }).dispatchThreads();

  let counter = root.createMutable(d.f32, 1);
  const renew = () => { counter = root.createMutable(d.f32, 7); };
  const bump = () => { 'use gpu'; counter.$ += 1; };
  const watch = (seen) => root.createGuardedComputePipeline(() => { 'use gpu'; bump(); out.$[2] += seen.$; });
  const [early, late] = [watch(counter), watch(counter)];
  early.dispatchThreads();
  renew();
  late.dispatchThreads();

  const variables = new Map();
  function variable(name: string) {
    if (!variables.has(name)) variables.set(name, tgpu.privateVar(d.f32));
    return variables.get(name);
  }
  const [seed, other, seedAgain] = [variable('seed'), variable('other'), variable('seed')];
  root.createGuardedComputePipeline(() => { 'use gpu'; seed.$ = 5; other.$ = 6; out.$[3] = seedAgain.$; }).dispatchThreads();

  const amountSlot = tgpu.slot(1);
  const one = tgpu.fn([], d.f32)(() => amountSlot.$);
  let chosen = one;
  const choose = () => { chosen = one; };
  choose();
  const bound = chosen.with(amountSlot, 3);
  root.createGuardedComputePipeline(() => { 'use gpu'; out.$[4] = bound(); }).dispatchThreads();
  return out.read();
}
