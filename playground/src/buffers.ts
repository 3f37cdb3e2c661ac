// The uniform buffers of an ordinary TypeGPU pipeline, as inputs. Only the shader's text tells their types.
import { type Input, lastKeyOf } from './protocol.ts';

type Field = Input & { offset: number };
type Layout = { size: number; align: number; fields: Field[] };

const IDENTITY = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];
const MEMBER = /^ +(?:@align\((\d+)\) )?(?:@size\((\d+)\) )?(\w+): (.+),$/gm;

const roundUp = (value: number, step: number) => Math.ceil(value / step) * step;

/** The numbers that the source writes after this name, as in `zoom: 2` or `tint = root.createUniform(…, d.vec3f(1, 0, 0))`. */
function statedNumbers(name: string, source: string) {
  const number = String.raw`-?[\d.]*\d`;
  const value = String.raw`\s*(?:d\.vec\d\w\()?(${number}(?:, *${number})*)`;
  const statement = new RegExp(String.raw`\b${lastKeyOf(name)} *(?::|= *root\.[^,;\n]*,)${value}`);
  return statement.exec(source)?.[1]!.split(',').map(Number) ?? [];
}

function leafLayout(name: string, type: string, source: string): Layout | undefined {
  const count = type === 'mat4x4f' ? 16 : /^[fiu]32$/.test(type) ? 1 : Number(/^vec(\d)[fiu]$/.exec(type)?.[1]);
  if (!count) return undefined;
  const stated = statedNumbers(name, source);
  const initial = count === 16 ? IDENTITY : Array.from({ length: count }, (_, i) => stated[i] ?? stated[0] ?? 1);
  return { size: 4 * count, align: count > 2 ? 16 : 4 * count, fields: [{ name, type, initial, offset: 0 }] };
}

/** Undefined if it holds anything but structs, 32-bit scalars and vectors, and `mat4x4f`. */
function layoutOf(name: string, type: string, wgsl: string, source: string): Layout | undefined {
  const start = wgsl.indexOf(`struct ${type} {`);
  if (start < 0) return leafLayout(name, type, source);
  const whole: Layout = { size: 0, align: 4, fields: [] };
  for (const [, align, size, key, memberType] of wgsl.slice(start, wgsl.indexOf('}', start)).matchAll(MEMBER)) {
    const member = layoutOf(`${name}.${key}`, memberType!, wgsl, source);
    if (!member) return undefined;
    const offset = roundUp(whole.size, Number(align ?? member.align));
    whole.fields.push(...member.fields.map((field) => ({ ...field, offset: offset + field.offset })));
    whole.size = offset + Number(size ?? member.size);
    whole.align = Math.max(whole.align, Number(align ?? member.align));
  }
  return { ...whole, size: roundUp(whole.size, whole.align) };
}

/** Those of the buffers that `names` lists. OpenGL wants each to have a multiple of 16 bytes. */
export function inputsInBuffers(names: string[], wgsl: string, source: string): Input[] {
  return [...wgsl.matchAll(/var<uniform> (\w+): (\w+);/g)].flatMap(([, buffer = '', type = '']) => {
    const layout = names.includes(buffer) ? layoutOf(buffer, type, wgsl, source) : undefined;
    if (!layout) return [];
    const size = roundUp(layout.size, 16);
    return layout.fields.map(({ offset, ...input }) => ({ ...input, place: { buffer, offset, size } }));
  });
}

/** The contents of those buffers, by their names. */
export function fillBuffers(inputs: (Input & { values: number[] })[]) {
  const buffers = new Map<string, DataView<ArrayBuffer>>();
  for (const { place, type, values } of inputs) {
    if (!place) continue;
    const bytes = buffers.get(place.buffer) ?? new DataView(new ArrayBuffer(place.size));
    buffers.set(place.buffer, bytes);
    values.forEach((value, i) => bytes[type.includes('f') ? 'setFloat32' : 'setInt32'](place.offset + 4 * i, value, true));
  }
  return Object.fromEntries(buffers);
}
