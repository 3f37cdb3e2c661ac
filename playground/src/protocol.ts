// What passes between the page and its workers.
import type { ExplainedInput, ExplainedLine, ExplainedValue, ManifestDiagnostic, Program } from 'tercet/compiler';

export type Stage = ExplainedValue['stage'];
export type StagedLine = ExplainedLine & { values: ExplainedValue[] };
/** One in a uniform buffer has a `place`, whose `size` is the buffer's. */
export type Input = ExplainedInput & { place?: { buffer: string; offset: number; size: number } };
export type Attribute = Program['attributes'][number];
export type Problem = Omit<ManifestDiagnostic, 'file'>;

/** An input's name is its keys, joined by dots. */
export const lastKeyOf = (name: string) => name.slice(name.lastIndexOf('.') + 1);

/** Line 0 is nowhere. */
export type Place = Pick<Problem, 'line' | 'column'>;

export type Api = 'webgpu' | 'webgl';

/** A program, with the text of its host module for one API. */
export type Drawable = Program & { api: Api; module: string };

export interface Scene {
  /** In order of preference. */
  drawables: (Drawable | { api: Api; refusal: string })[];
  inputs: Input[];
}

export type Listings = Record<'readable' | 'minified', { text: string; size: number; gzipped: number }>;

/** It has only problems if nothing compiled. */
export interface Compiled {
  problems: Problem[];
  listings?: Listings;
  /** That the compiler took over the listing that is shown. */
  milliseconds?: number;
  lines?: StagedLine[];
  scene?: Scene | undefined;
}
