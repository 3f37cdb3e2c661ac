// What the plugin's rewritten modules call. A bundle keeps only the parts that its app needs.
//
// A compiled site hands TypeGPU a stub in place of its entry functions. When TypeGPU resolves the stub, at the
// pipeline's first use, the site's table picks a shader and names its resources. Resolving those gives them their
// groups and bindings, in the order that the compiler assumed, and the stub then declares the finished text.
import { hidden, impostor } from './runtime/typegpu.js';
import type { Context, Descriptor, Pipeline, Resolvable, Root } from './runtime/typegpu.js';

export * from './runtime/records.js';
export * from './runtime/values.js';
export { perDraw } from './runtime/per-draw.js';

/** Gives the values that a CPU section reads, and makes a uniform block of them. */
export type Section = [inputs: () => unknown[], fill: (inputs: unknown[], block: ArrayBuffer) => void];

type Shader = [code: string, attributes?: Record<string, number>, targets?: string[] | string | 0, section?: Section];

/** `use` takes a resource, a layout, or the size of the uniform block. No match gives the site's position. */
type Table = (
  argument: unknown,
  context: Context,
  use: (resource: Resolvable | number) => void,
  tolerance: number,
) => Shader | string;

/** Looks after one pipeline's uniform block. */
export interface Blocks {
  bind(context: Context, size: number): void;
  start(section: Section): void;
}

type PerDraw = (pipeline: Pipeline) => Blocks;

/** What a kind of site adds to its stub, once its pipeline has been made. */
interface Extras {
  blocks?: Blocks | undefined;
  first?: Resolvable;
  finish?: (shader: Shader) => void;
}

function stub(table: Table, argument: unknown, extras: Extras = {}) {
  return impostor({}, (context, resolve) => {
    const count = context.declarations.length;
    // A resource that is used twice has two bindings, so TypeGPU's memory of it is passed by.
    const use = (resource: Resolvable | number) => {
      if (typeof resource == 'number') extras.blocks?.bind(context, resource);
      else if (resource[resolve]) resource[resolve](context);
      else context.allocateLayoutEntry(resource);
    };
    if (extras.first) use(extras.first);
    // The compiler's `Math.sin` may differ from this engine's in the last place, but so may two variants' constants.
    let shader = table(argument, context, use, 0);
    if (typeof shader == 'string') shader = table(argument, context, use, 1e-6);
    if (typeof shader == 'string') {
      throw Error(`tercet: the pipeline at ${shader} was compiled for other values than it has now`);
    }
    context.declarations.length = count;
    context.addDeclaration(shader[0]);
    extras.finish?.(shader);
    if (shader[3]) extras.blocks?.start(shader[3]);
    return { value: '' };
  });
}

// An optional chain gives these no root. And what has a root's methods may be the app's own wrapper around one.

export const compute = (root: Root | undefined, table: Table, perDraw?: PerDraw) => root && ({
  createComputePipeline(descriptor: Descriptor) {
    const extras: Extras = {};
    const pipeline = root.createComputePipeline({ ...descriptor, compute: stub(table, descriptor, extras) });
    extras.blocks = perDraw?.(pipeline);
    return pipeline;
  },
});

/** TypeGPU makes its own guarded pipeline, on a copy of the root that swaps the entry function. */
export const guarded = (root: Root | undefined, dimensions: number, table: Table, perDraw?: PerDraw) => root && ({
  createGuardedComputePipeline(callback: unknown) {
    const copy = root.pipe((configuration) => configuration);
    const extras: Extras = {};
    copy.createComputePipeline = () => root.createComputePipeline({ compute: stub(table, callback, extras) });
    const made = copy.createGuardedComputePipeline(Object.defineProperty(() => {}, 'length', { value: dimensions }));
    extras.first = made.sizeUniform;
    extras.blocks = perDraw?.(made.pipeline);
    return made;
  },
});

const mapped = <T>(keys: string[], value: (key: string) => T) => Object.fromEntries(keys.map((key) => [key, value(key)]));

/** TypeGPU reads the shells, and whether there is a fragment stage, only after it has resolved the vertex function. */
export const render = (root: Root | undefined, table: Table, perDraw?: PerDraw) => root && ({
  createRenderPipeline(given: Descriptor) {
    const extras: Extras = {};
    const vertex = stub(table, given, extras);
    const descriptor: Descriptor = { ...given, vertex, fragment: undefined };
    const pipeline = root.createRenderPipeline(descriptor);
    extras.blocks = perDraw?.(pipeline);
    extras.finish = ([, attributes = {}, targets]) => {
      const isLone = typeof targets == 'string' && !given.targets?.[targets];
      descriptor.fragment = targets ? vertex : undefined;
      vertex.shell = {
        in: mapped(Object.keys(attributes), (key) => ({
          attribs: [impostor({ type: '@location', params: [attributes[key]] })],
        })),
        returnType: targets && impostor(isLone ? {} : { type: 'struct', propTypes: mapped([targets].flat(), () => ({})) }),
      };
    };
    return pipeline;
  },
});

type Options = { config?: unknown; minify?: boolean; unstable_minify?: boolean } | undefined;

/** `tgpu.resolve` or `resolveWithContext`, for a list of items or for a template. */
export const resolved =
  (resolve: (items: unknown[], options: Options) => unknown, table: Table) => (first: unknown, options: Options) =>
    resolve([stub(table, first)], { config: (Array.isArray(first) ? options : (first as Options))?.config });

/** `tgpu.init` or `resolve`, with `minify` under TypeGPU's name for it. */
export const minifying =
  (call: (...all: unknown[]) => unknown, setting: boolean) =>
  (...all: unknown[]) => {
    const place = Array.isArray(all[0]) ? 1 : 0;
    const options = all[place] as Options;
    all[place] = { ...options, unstable_minify: options?.unstable_minify ?? options?.minify ?? setting };
    return call(...all);
  };

export const soul = (definition: unknown) => hidden(definition, '$soul');
