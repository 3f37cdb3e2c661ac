// Runs a pipeline's CPU section before each draw or dispatch.
//
// A buffer is written when the queue gets there, not when a draw is recorded, so two draws that are submitted together
// need a block each. A block is free again once its commands have been submitted. TypeGPU has several ways to draw, and
// all end in WebGPU's passes, so those are what is watched.
import type { Blocks, Section } from '../runtime.js';
import { hidden } from './typegpu.js';
import type { Context, Pipeline } from './typegpu.js';

interface Device {
  queue: { writeBuffer(buffer: unknown, offset: number, data: ArrayBuffer): void };
  createBuffer(descriptor: { size: number; usage: number }): unknown;
}

interface BindGroup {
  layout: unknown;
  entries: object;
}

interface Internals {
  root: { device: Device; createBindGroup(layout: unknown, entries: object): BindGroup; unwrap(group: BindGroup): unknown };
  core: { unwrap(): { pipeline: object; catchall: [index: number, group: BindGroup] } };
}

interface Pass {
  setBindGroup(index: number, group: unknown): void;
}

/** Binds a fresh block, and gives the function that frees it. */
type Refresh = (pass: Pass) => () => void;

const UNIFORM_AND_COPY_DST = 0x48;
const DRAWS = 'draw drawIndexed drawIndirect drawIndexedIndirect dispatchWorkgroups dispatchWorkgroupsIndirect';

const refreshes = /*#__PURE__*/ new WeakMap<object, Refresh>();
const releases = /*#__PURE__*/ new WeakMap<object, (() => void)[]>();
const watched = /*#__PURE__*/ new WeakSet<object>();

/** Replaces a method, if the object has it. `around` is given the original call, and its first argument. */
function intercept<Result, First>(object: object, name: string, around: (call: () => Result, first: First) => Result) {
  const original = (object as Record<string, ((...all: unknown[]) => Result) | undefined>)[name];
  if (!original) return;
  Object.defineProperty(object, name, {
    configurable: true,
    writable: true,
    value(this: unknown, ...all: unknown[]) {
      return around(() => original.apply(this, all), all[0] as First);
    },
  });
}

function watchPass(pass: Pass, pending: (() => void)[]) {
  let refresh: Refresh | undefined;
  intercept(pass, 'setPipeline', (call, pipeline: object) => {
    refresh = refreshes.get(pipeline);
    return call();
  });
  for (const name of DRAWS.split(' ')) {
    intercept(pass, name, (call) => {
      if (refresh) pending.push(refresh(pass));
      return call();
    });
  }
  return pass;
}

function watchEncoder(encoder: object) {
  const pending: (() => void)[] = [];
  for (const name of ['beginRenderPass', 'beginComputePass']) {
    intercept(encoder, name, (call: () => Pass) => watchPass(call(), pending));
  }
  intercept(encoder, 'finish', (call: () => object) => {
    const commands = call();
    releases.set(commands, pending);
    return commands;
  });
  return encoder;
}

const isNew = (object: object) => !watched.has(object) && watched.add(object);

/** A render bundle keeps the values that it was recorded with. Some hosts make `device.queue` anew at each read. */
function watchDevice(device: Device) {
  const queues = Object.getPrototypeOf(device.queue) as object;
  if (isNew(device)) {
    intercept(device, 'createCommandEncoder', (call: () => object) => watchEncoder(call()));
    intercept(device, 'createRenderBundleEncoder', (call: () => Pass) => watchPass(call(), []));
  }
  if (isNew(queues)) {
    intercept(queues, 'submit', (call, submitted: object[]) => {
      call();
      for (const commands of submitted) releases.get(commands)?.splice(0).forEach((release) => release());
    });
  }
}

/** A route to an input may lead through a slot, which TypeGPU binds only while it resolves. */
function rememberSlots(context: Context) {
  const values = new Map<unknown, unknown>();
  intercept(context, 'readSlot', (call, slot) => (values.has(slot) ? values : values.set(slot, call())).get(slot));
}

/** TypeGPU unwraps a pipeline before it sets it on a pass, which is how its section is found. */
export function perDraw(pipeline: Pipeline): Blocks {
  const { root, core } = hidden<Internals>(pipeline, '$internal') as Internals;
  const { device } = root;
  const newBuffer = () => device.createBuffer({ size: bytes.byteLength, usage: UNIFORM_AND_COPY_DST });
  const free: [buffer: unknown, group: unknown][] = [];
  let bytes: ArrayBuffer;
  let first: unknown;
  let binding: number;
  let section: Section | undefined;

  function newBlock({ layout, entries }: BindGroup): [unknown, unknown] {
    const buffer = newBuffer();
    return [buffer, root.unwrap(root.createBindGroup(layout, { ...entries, [binding]: buffer }))];
  }

  function refresher([inputs, fill]: Section, [index, shared]: [number, BindGroup]): Refresh {
    return (pass) => {
      fill(inputs(), bytes);
      const block = free.pop() ?? newBlock(shared);
      device.queue.writeBuffer(block[0], 0, bytes);
      pass.setBindGroup(index, block[1]);
      return () => free.push(block);
    };
  }

  watchDevice(device);
  intercept(core, 'unwrap', (call: Internals['core']['unwrap']) => {
    const made = call();
    if (section && !refreshes.has(made.pipeline)) refreshes.set(made.pipeline, refresher(section, made.catchall));
    return made;
  });
  return {
    bind(context, size) {
      bytes = new ArrayBuffer(size);
      rememberSlots(context);
      first = newBuffer();
      binding = context.allocateFixedEntry({ uniform: {} }, first).binding;
    },
    // TypeGPU binds the first block, which serves a pass that was begun before the device was watched.
    start(chosen) {
      section = chosen;
      section[1](section[0](), bytes);
      device.queue.writeBuffer(first, 0, bytes);
    },
  };
}
