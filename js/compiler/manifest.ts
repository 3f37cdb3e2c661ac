// The JSON that the compiler writes. docs/command.md describes each field.
import type { Diagnostic } from '../engine/call.js';

export interface Position {
  file: string;
  line: number;
  column: number;
}

/** An entry for `createBindGroupLayout`, with its group. */
export interface LayoutEntry {
  group: number;
  binding: number;
  visibility: number;
  buffer?: { type: 'uniform' | 'storage' | 'read-only-storage' };
  sampler?: { type: 'filtering' | 'non-filtering' | 'comparison' };
  texture?: {
    sampleType: 'float' | 'unfilterable-float' | 'depth' | 'sint' | 'uint';
    multisampled: boolean;
    viewDimension: ViewDimension;
  };
  storageTexture?: { access: 'read-only' | 'write-only' | 'read-write'; format: string; viewDimension: ViewDimension };
  externalTexture?: Record<string, never>;
}

export type ViewDimension = '1d' | '2d' | '2d-array' | '3d' | 'cube' | 'cube-array';

export interface Binding extends LayoutEntry {
  name: string;
  kind: 'uniform' | 'storage' | 'read-only-storage' | 'sampler' | 'texture' | 'storage-texture' | 'external-texture';
}

export interface GlBinding {
  name: string;
  kind: 'uniform-buffer' | 'storage-buffer' | 'texture' | 'image';
  index: number;
  group: number;
  binding: number;
  sampler?: { group: number; binding: number };
}

export type Stage = 'vertex' | 'fragment' | 'compute';
export type GlslCode = Partial<Record<Stage, string>>;

export interface Program<Code = string | GlslCode> extends Position {
  name: string;
  kind: 'render' | 'compute' | 'library';
  /** The names of its outputs. */
  files: string[];
  code: Code;
  entryPoints: { stage: Stage; name: string }[];
  bindings: Binding[];
  attributes: { name: string; location: number; format: string; stepMode: 'vertex' | 'instance' }[];
  varyings: { location: number; components: number; interpolation: 'perspective' | 'linear' | 'flat'; type: string }[];
  varyingSlots: number;
  targets: { name: string; location: number; type: string }[];
  /** Host values that are read at every draw, by their path in the source. */
  inputs: { name: string; type: string }[];
  uniformBlock: (LayoutEntry & { size: number }) | null;
  overrides: { name: string; id: number; key: string; type: string; hasDefault: boolean }[];
  features: string[];
  glBindings?: GlBinding[];
}

export interface ManifestDiagnostic extends Omit<Diagnostic, 'text'> {
  help?: string;
  notes?: (Position & { message: string })[];
}

export interface Manifest<Code = string | GlslCode> {
  version: number;
  programs: Program<Code>[];
  diagnostics: ManifestDiagnostic[];
}

/** Where one named local is computed, and why. */
export interface ExplainedValue {
  name: string;
  line: number;
  column: number;
  stage: Stage | 'constant' | 'cpu' | 'unused';
  reason: string;
}

export interface ExplainedLine {
  file: string;
  line: number;
  stage: ExplainedValue['stage'];
  stages: ExplainedValue['stage'][];
  reason: string;
}

/** A host value, with the components that the source starts it with. */
export interface ExplainedInput {
  name: string;
  type: string;
  initial: number[];
}

export interface ExplainedProgram {
  name: string;
  values: ExplainedValue[];
  lines: ExplainedLine[];
  inputs: ExplainedInput[];
}
