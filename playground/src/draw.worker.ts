// Draws frames with the host module that the compiler generated, which is the only code made from the source that
// ever runs. It runs here, with no document and no way to another origin, and where a loop that never ends can be
// stopped.
import { fillBuffers } from './buffers.ts';
import type { Api, Drawable, Input, Scene } from './protocol.ts';
import { answer } from './remote.ts';
import type { Create, Painter, Renderer } from './renderer.ts';
import { openWebGl } from './webgl.ts';
import { openWebGpu } from './webgpu.ts';

type Given = Input & { values: number[] };

const OPENERS = { webgpu: openWebGpu, webgl: openWebGl };
const renderers = new Map<Api, Renderer | undefined>();

let loaded: { renderer: Renderer; drawable: Drawable; create: Create };
let prepared: { painter: Painter; constants: string } | undefined;

async function rendererFor(api: Api) {
  if (!renderers.has(api) || renderers.get(api)?.isLost()) renderers.set(api, await OPENERS[api]());
  return renderers.get(api);
}

async function importText(text: string): Promise<{ create: Create }> {
  const url = URL.createObjectURL(new Blob([text], { type: 'text/javascript' }));
  return import(url).finally(() => URL.revokeObjectURL(url));
}

function discardPainter() {
  prepared?.painter.destroy();
  prepared = undefined;
}

/** Takes the first whose API the browser has, and gives the API's name. */
async function load(drawables: Scene['drawables']) {
  discardPainter();
  for (const drawable of drawables) {
    const renderer = await rendererFor(drawable.api);
    if (!renderer) continue;
    if ('refusal' in drawable) throw new Error(`${renderer.title} cannot draw this: ${drawable.refusal}`);
    loaded = { renderer, drawable, create: (await importText(drawable.module)).create };
    return renderer.title;
  }
  throw new Error(`This browser has ${drawables.length > 1 ? 'neither WebGPU nor' : 'no'} WebGL 2`);
}

/** Reads as an object shaped like the source. A name is its keys joined by dots, but a key may have dots of its own. */
function treeOf(inputs: Given[]) {
  const leaves = new Map(inputs.map(({ name, values }) => [name, values.length > 1 ? values : values[0]]));
  const lengths = new Map<string, number>(); // of each branch, by its name and a dot
  for (const { name } of inputs) {
    for (const { index, 1: digits = -1 } of name.matchAll(/\.(\d+)?/g)) {
      const prefix = name.slice(0, index + 1);
      lengths.set(prefix, Math.max(lengths.get(prefix) ?? 0, Number(digits) + 1));
    }
  }
  const valueAt = (name: string) => leaves.get(name) ?? (lengths.has(`${name}.`) ? branch(`${name}.`) : undefined);
  const branch = (prefix: string): object =>
    new Proxy({}, { get: (_, key: string) => valueAt(prefix + key) ?? (key === 'length' ? lengths.get(prefix) : undefined) });
  return branch('');
}

/** Outside a `renderFn`, each scalar of a host value is an override. */
function constantsOf({ overrides }: Drawable, inputs: Given[]) {
  const scalars = new Map(inputs.flatMap(({ name, type, values }) => {
    const rows = Number(/^mat\dx(\d)/.exec(type)?.[1] ?? 0);
    const keyOf = (i: number) => (rows ? `${Math.floor(i / rows)}.${'xyzw'[i % rows]}` : 'xyzw'[i]);
    return values.map((value, i) => [values.length > 1 ? `${name}.${keyOf(i)}` : name, value]);
  }));
  return Object.fromEntries(overrides.filter(({ hasDefault }) => !hasDefault).map(({ name }) => [name, scalars.get(name) ?? 0]));
}

async function draw({ width, height, inputs }: { width: number; height: number; inputs: Given[] }) {
  const { renderer, drawable, create } = loaded;
  const [constants, uniforms] = [constantsOf(drawable, inputs), fillBuffers(inputs)];
  if (prepared?.constants !== JSON.stringify(constants)) discardPainter();
  prepared ??= { painter: await renderer.prepare(drawable, create, constants, uniforms), constants: JSON.stringify(constants) };

  const { canvas } = renderer;
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  await prepared.painter.paint(treeOf(inputs), uniforms);
  if (renderer.isLost()) throw new Error(`${renderer.title} lost its device. Edit the source to try again`);
  return canvas.transferToImageBitmap();
}

const methods = { load, draw };
export type Drawing = typeof methods;
answer(methods);
