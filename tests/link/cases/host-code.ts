// outcomes: compiled
import { d, std, tgpu } from 'typegpu';
import { Decorated } from './lib/decorated.ts';
import { output } from './lib/harness.ts';

// None of this is the shader's, and all of it must stay.
const log: unknown[] = [];
const LIMIT = 7;
const AXIS = d.vec2f(3, 4);

function report() {
  this.note(LIMIT);
}
const reporter = { report, note: (value) => log.push(value), later: () => {} };

function Base() {
  log.push('base');
}
const Derived = class extends Base {};

const iterable = {
  *[Symbol.iterator]() {
    log.push('iterated');
    yield 1;
  },
};

const axisLength = () => {
  'use gpu';
  const unread = std.abs(LIMIT);
  return std.length(AXIS);
};

function forward() {
  return arguments[0]();
}

const halved = tgpu.fn([d.f32], d.f32)((x) => x / 2);

export async function run(root) {
  const out = output(root);
  root.createGuardedComputePipeline(() => { 'use gpu'; out.$[0] = halved(axisLength()); }).dispatchThreads();
  reporter.report();
  reporter.later = function () { this.note('later'); };
  reporter.later();
  const unused = new Derived();
  const [ignored] = iterable;
  return [await out.read(), log, Decorated.size, axisLength(), halved(3), forward(() => 9), halved.shell.argTypes.length];
}
