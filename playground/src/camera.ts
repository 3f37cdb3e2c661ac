// The host values that the page supplies, known by the last part of their name and by their type.
import { type Input, lastKeyOf } from './protocol.ts';

export interface View {
  time: number;
  pitch: number;
  yaw: number;
  width: number;
  height: number;
  /** From 0 to 1, rightwards and upwards. */
  mouse: number[];
}

const DISTANCE = 5;
const [NEAR, FAR, ZOOM] = [0.1, 100, 2.45];
const TURNS_PER_SECOND = 0.03;

// Matrices are column-major.
const VIEW = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, -DISTANCE, 1];

const multiply = (a: number[], b: number[]) =>
  a.map((_, i) => [0, 1, 2, 3].reduce((sum, k) => sum + a[4 * k + (i % 4)]! * b[(i & 12) + k]!, 0));

/** Fits the shorter side. */
function projection({ width, height }: View) {
  const [side, depth] = [ZOOM * Math.min(width, height), FAR / (NEAR - FAR)];
  return [side / width, 0, 0, 0, 0, side / height, 0, 0, 0, 0, depth, -1, 0, 0, NEAR * depth, 0];
}

/** Turns about y, and then about x. */
function model({ time, pitch, yaw }: View) {
  const turn = yaw + 2 * Math.PI * TURNS_PER_SECOND * time;
  const [a, b, c, d] = [Math.cos(pitch), Math.sin(pitch), Math.cos(turn), Math.sin(turn)];
  return [c, b * d, -a * d, 0, 0, a, b, 0, d, -b * c, a * c, 0, 0, 0, 0, 1];
}

const SUPPLIED = new Map<string, (view: View) => number[]>([
  ['time f32', ({ time }) => [time]],
  ['resolution vec2f', ({ width, height }) => [width, height]],
  ['mouse vec2f', ({ mouse }) => mouse],
  ['eye vec3f', () => [0, 0, DISTANCE]],
  ['model mat4x4f', model],
  ['view mat4x4f', () => VIEW],
  ['projection mat4x4f', projection],
  ['viewProj mat4x4f', (view) => multiply(projection(view), VIEW)],
]);

const keyOf = ({ name, type }: Input) => `${lastKeyOf(name)} ${type}`;

export const supplierOf = (input: Input) => SUPPLIED.get(keyOf(input));
export const followsMouse = (input: Input) => keyOf(input) === 'mouse vec2f';
export const followsClock = (input: Input) => ['time f32', 'model mat4x4f'].includes(keyOf(input));
