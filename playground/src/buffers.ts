// The uniform buffers of an ordinary TypeGPU pipeline, as inputs. Only the shader's text tells their types.
import { type Input, lastKeyOf } from './protocol.ts';

type Field = Input & { offset: number };
type Layout = { size: number; align: number; fields: Field[] };

const LARGEST_BUFFER = 65536;
const MEMBER = /^ +(?:@align\((\d+)\) )?(?:@size\((\d+)\) )?(\w+): (.+),$/gm;

const roundUp = (value: number, step: number) => Math.ceil(value / step) * step;

/**
 * The values that the source writes after this name, as in `zoom: 2` or `tint = root.createUniform(…, d.vec3f(1, 0, 0))`,
 * at each place and for each item of a list.
 */
function statedValues(name: string, source: string) {
  const number = String.raw`-?[\d.]*\d`;
  const value = String.raw`d\.vec\d\w\((${number}(?:, *${number})*)|(${number})`;
  const before = String.raw`\b${lastKeyOf(name)} *(?::|= *root\.\w+\((?:[^,;\n(]|\([^;\n)]*\))*,)\s*`;
  return [...source.matchAll(new RegExp(String.raw`${before}(\[[^\]]*|${value})`, 'g'))]
    .flatMap(([, text]) => [...text!.matchAll(new RegExp(String.raw`(?<![\w.])(?:${value})`, 'g'))])
    .map(([, components, scalar]) => (components ?? scalar!).split(',').map(Number));
}

function leafLayout(name: string, type: string): Layout | undefined {
  const [isLeaf, columns = 1, rows = 1] = /^(?:[fiu]32|(?:vec|mat(\d)x)(\d)[fiu])$/.exec(type) ?? [];
  if (!isLeaf) return undefined;
  const stride = +rows === 3 ? 4 : +rows;
  const initial = columns === 1 ? Array<number>(+rows).fill(1)
    : Array.from({ length: +columns * stride }, (_, i) => Number(i % (stride + 1) === 0));
  return { size: 4 * initial.length, align: 4 * stride, fields: [{ name, type, initial, offset: 0 }] };
}

const moved = (fields: Field[], by: number) => fields.map((field) => ({ ...field, offset: by + field.offset }));

function arrayLayout(name: string, elementType: string, count: number, wgsl: string): Layout | undefined {
  const element = layoutOf('', elementType, wgsl);
  const stride = element ? roundUp(element.size, element.align) : Infinity;
  if (!element || count * stride > LARGEST_BUFFER) return undefined;
  const fieldsAt = (i: number) => moved(element.fields, i * stride).map((field) => ({ ...field, name: `${name}.${i}${field.name}` }));
  return { size: count * stride, align: element.align, fields: Array.from({ length: count }, (_, i) => fieldsAt(i)).flat() };
}

/** Undefined if it holds anything but 32-bit numbers. */
function layoutOf(name: string, type: string, wgsl: string): Layout | undefined {
  const [, elementType, count] = /^array<(.+), (\d+)>$/.exec(type) ?? [];
  if (elementType) return arrayLayout(name, elementType, Number(count), wgsl);
  const start = wgsl.indexOf(`struct ${type} {`);
  if (start < 0) return leafLayout(name, type);
  const whole: Layout = { size: 0, align: 4, fields: [] };
  for (const [, align, size, key, memberType] of wgsl.slice(start, wgsl.indexOf('}', start)).matchAll(MEMBER)) {
    const member = layoutOf(`${name}.${key}`, memberType!, wgsl);
    if (!member) return undefined;
    const offset = roundUp(whole.size, Number(align ?? member.align));
    whole.fields.push(...moved(member.fields, offset));
    whole.size = offset + Number(size ?? member.size);
    whole.align = Math.max(whole.align, Number(align ?? member.align));
  }
  return { ...whole, size: roundUp(whole.size, whole.align) };
}

/** The elements of an array take their name's values in turn. */
function startAsStated(fields: Field[], source: string) {
  const unused = new Map<string, number[][]>();
  return fields.map((field) => {
    const name = field.name.replaceAll(/\.\d+/g, '');
    if (!unused.has(name)) unused.set(name, statedValues(name, source));
    const stated = unused.get(name)!.shift();
    if (!stated || field.type.startsWith('mat')) return field;
    return { ...field, initial: field.initial.map((_, i) => stated[i] ?? stated[0]!) };
  });
}

/** Those of the buffers that `names` lists. OpenGL wants each to have a multiple of 16 bytes. */
export function inputsInBuffers(names: string[], wgsl: string, source: string): Input[] {
  return [...wgsl.matchAll(/var<uniform> (\w+): (.+);/g)].flatMap(([, buffer = '', type = '']) => {
    const layout = names.includes(buffer) ? layoutOf(buffer, type, wgsl) : undefined;
    if (!layout) return [];
    const size = roundUp(layout.size, 16);
    return startAsStated(layout.fields, source).map(({ offset, ...input }) => ({ ...input, place: { buffer, offset, size } }));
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
