// `tercet`: what a shader's source imports. The compiler knows these by name, so here they only have types, and a
// meaning for when a function runs on the CPU. docs/placement.md says what they do.
/// <reference path="./typegpu.d.ts" preserve="true" />
import type { d, TgpuFragmentFn, TgpuVertexFn } from 'typegpu';

/** Each attribute's schema, by its name. */
export type Attributes = Record<string, d.BaseData>;

export interface BuiltinInputs {
  readonly $vertexIndex: number;
  readonly $instanceIndex: number;
  readonly $fragCoord: d.v4f;
  readonly $frontFacing: boolean;
  readonly $primitiveIndex: number;
  readonly $sampleIndex: number;
  readonly $sampleMask: number;
}

export interface BuiltinOutputs {
  $position: d.v4f;
  $clipDistances?: readonly number[];
  $fragDepth?: number;
  $sampleMask?: number;
  /** For the GLSL targets only. */
  $pointSize?: number;
}

export type RenderInput<In extends Attributes> = { readonly [Name in keyof In]: d.InferGPU<In[Name]> } & BuiltinInputs;

type TargetSchema<Value> = Value extends d.v4u ? d.Vec4u : Value extends d.v4i ? d.Vec4i : d.Vec4f;

/** Each field without a `$` is a colour target. */
export type Targets<Out> = { [Name in keyof Out as Name extends `$${string}` ? never : Name]: TargetSchema<Out[Name]> };

/** Spread it into the descriptor of `root.createRenderPipeline`, beside `attribs` and `targets`. */
export interface RenderFn<In extends Attributes = Attributes, Out = BuiltinOutputs> {
  readonly vertex: TgpuVertexFn<In, {}>;
  /** Only a type, from which TypeGPU takes that of `targets`. */
  readonly fragment: TgpuFragmentFn<{}, Targets<Out>>;
  $name(name: string): this;
}

/** One function for a whole draw. The compiler chooses what runs on the CPU, per vertex and per fragment. */
export function renderFn<PerVertex extends Attributes = {}, PerInstance extends Attributes = {}>(
  attributes?: PerVertex,
  options?: { instance?: PerInstance },
): <Out extends BuiltinOutputs>(
  body: (input: RenderInput<PerVertex & PerInstance>) => Out,
) => RenderFn<PerVertex & PerInstance, Out>;
export function renderFn(): unknown {
  // `$name` is not enumerable, so that a spread leaves it out.
  return (body: unknown) => Object.defineProperty({ vertex: body }, '$name', { value() { return this; } });
}

/** Computes a value on the CPU, at every draw or dispatch. */
export const cpu = <T>(value: T): T => value;

/** Computes a value per vertex. The fragment stage sees it interpolated. */
export const vertex = <T>(value: T): T => value;

/** Computes a value per vertex. The fragment stage sees that of the primitive's first vertex. */
export const flat = <T>(value: T): T => value;

/** Keeps the operation that makes a value in the fragment stage. */
export const fragment = <T>(value: T): T => value;
