// The insides of TypeGPU 0.12 that the run-time code relies on.
//
// Its symbols are private and differ between versions, so they are known by the ends of their descriptions. Nothing is
// imported from it, which also suits an app that has two copies.

export type Resolvable = Record<symbol, ((context: Context) => unknown) | undefined>;

export interface Context {
  declarations: unknown[];
  addDeclaration(code: string): void;
  allocateLayoutEntry(layout: unknown): void;
  allocateFixedEntry(entry: unknown, resource: unknown): { binding: number };
  readSlot(slot: unknown): unknown;
}

export interface Descriptor {
  compute?: unknown;
  vertex?: unknown;
  fragment?: unknown;
  targets?: Record<string, unknown>;
}

export type Pipeline = object;

export interface Root {
  pipe(transform: (configuration: unknown) => unknown): Root;
  createComputePipeline(descriptor: Descriptor): Pipeline;
  createRenderPipeline(descriptor: Descriptor): Pipeline;
  createGuardedComputePipeline(callback: () => void): { pipeline: Pipeline; sizeUniform: Resolvable };
}

const isNamed = (key: string | symbol, name: string) => typeof key == 'symbol' && key.description?.endsWith(name);

/** An own property of one of TypeGPU's objects, under the symbol of that name. */
export function hidden<T = Record<string, unknown>>(object: unknown, name: string): T | undefined {
  const key = Object.getOwnPropertySymbols(object ?? {}).find((symbol) => isNamed(symbol, name));
  return key && (object as Record<symbol, T>)[key];
}

/** An object that TypeGPU takes for one of its own. It learns the symbol `$resolve` by being asked for it. */
export const impostor = (fields: Record<string | symbol, unknown>, resolve?: (context: Context, key: symbol) => unknown) =>
  new Proxy(fields, {
    get: (_, key) =>
      isNamed(key, '$resolve') && resolve
        ? (context: Context) => resolve(context, key as symbol)
        : isNamed(key, '$internal') || fields[key],
  });
