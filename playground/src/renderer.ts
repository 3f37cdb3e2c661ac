// What the two graphics APIs have in common, and the part of a generated host module that they use.
import type { Drawable } from './protocol.ts';

export const BACKGROUND = [0.055, 0.06, 0.085, 1] as const;

export interface HostProgram {
  program?: WebGLProgram;
  draw(pass: unknown, call: object): void;
}

export type Create = (device: unknown, options: object) => HostProgram;

/** The contents of uniform buffers, by their names. */
export type Uniforms = Record<string, DataView<ArrayBuffer>>;

export const mapValues = <From, To>(entries: (readonly [string, From])[], change: (value: From) => To) =>
  Object.fromEntries(entries.map(([name, value]) => [name, change(value)]));

/** A program with its mesh and resources. */
export interface Painter {
  paint(inputs: object, uniforms: Uniforms): Promise<void>;
  destroy(): void;
}

export interface Renderer {
  readonly title: string;
  readonly canvas: OffscreenCanvas;
  isLost(): boolean;
  prepare(drawable: Drawable, create: Create, constants: Record<string, number>, uniforms: Uniforms): Promise<Painter>;
}
