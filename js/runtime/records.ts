// Records: what a function captures, by position, and where it was made. Tables reach the app's values through them.
import { hidden } from './typegpu.js';
import type { Context } from './typegpu.js';

type Getters = Record<number, (() => unknown) | undefined>;
type Externals = Record<string, unknown>;

const records = /*#__PURE__*/ new WeakMap<object, [captures: Getters, site: number | undefined]>();

export function record<T extends object>(definition: T, captures: Getters, site?: number) {
  records.set(definition, [captures, site]);
  return definition;
}

/** A number is a place among the externals. */
const gettersOf = (externals: Externals, keys: (string | number)[]) =>
  keys.map((key) => () => (typeof key == 'number' ? Object.values(externals)[key] : externals[key]));

/** Stands for a function of WGSL text, with those of its externals that are needed. */
export const holding = (externals: Externals, site: number) =>
  record({}, gettersOf(externals, Object.keys(externals)), site);

/** Makes the record as the externals go by. */
export const using = (definition: { $uses(externals: Externals): unknown }, keys: (string | number)[], site?: number) => ({
  $uses(externals: Externals) {
    record(hidden<{ inner: object }>(definition, '$providing')?.inner ?? definition, gettersOf(externals, keys), site);
    return definition.$uses(externals);
  },
});

/** What a shell, a `lazy`, a `comptime`, a `.with` or a `renderFn` is wrapped around. */
function inside(wrapper: unknown) {
  const internals = hidden(wrapper, '$internal');
  return (
    hidden(wrapper, '$providing')?.inner ??
    hidden(wrapper, '$getNameForward') ??
    internals?.inner ??
    internals?.compute ??
    (wrapper as { vertex?: unknown }).vertex
  );
}

/** The first thing that `pick` finds, from a wrapper inwards. */
const find = <T>(wrapper: unknown, pick: (definition: object) => T | undefined): T | undefined =>
  wrapper ? (pick(wrapper) ?? find(inside(wrapper), pick)) : undefined;

const recordOf = (wrapper: unknown) => find(wrapper, (definition) => records.get(definition));

export const captured = (start: unknown, ...positions: number[]) =>
  positions.reduce((definition, position) => recordOf(definition)?.[0][position]?.(), start);

export const madeAt = (definition: unknown, site: number) => recordOf(definition)?.[1] == site;

/** An accessor has a slot inside it. */
const slotOf = (slot: unknown) => (slot as { slot?: unknown }).slot ?? slot;

export const slotValue = (context: Context, slot: unknown) => slot && context.readSlot(slotOf(slot));

export const boundValue = (wrapper: unknown, slot: unknown) =>
  slot &&
  find(wrapper, (bound) => new Map(hidden<{ pairs: [unknown, unknown][] }>(bound, '$providing')?.pairs).get(slotOf(slot)));
