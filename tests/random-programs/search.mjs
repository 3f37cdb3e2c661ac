// Looks for faults in a range of seeds, and shrinks what it finds.
import { generate } from './generator.mjs';
import { BATCH, judge } from './judge.mjs';
import { render, shrink } from './tree.mjs';

export const isFault = ({ kind }) => kind !== 'same' && kind !== 'refused';

/** Yields `{ seed, kind, message }` for `count` seeds. `options` are those of `judge`. */
export async function* verdicts(first, count, options) {
  for (let start = first; start < first + count; start += BATCH) {
    const seeds = Array.from({ length: Math.min(BATCH, first + count - start) }, (_, i) => start + i);
    const judged = await judge(seeds.map((seed) => render(generate(seed))), options);
    yield* judged.map((verdict, i) => ({ seed: seeds[i], ...verdict }));
  }
}

/** What must stay the same while a program shrinks: the kind of fault and, of an error, its words. */
const signatureOf = ({ kind, message }) =>
  kind === 'mismatch' ? kind : `${kind} ${message?.split('\n')[0].replace(/`[^`]*`|'[^']*'|%?\d+/g, '')}`;

/** The text of a small program with the same fault. */
export const shrunk = (fault, options) =>
  shrink(generate(fault.seed), (text) =>
    judge([text], options).then(([verdict]) => signatureOf(verdict) === signatureOf(fault), () => false));
