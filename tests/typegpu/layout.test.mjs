// Memory layout is TypeGPU's. For seeded random schemas, a shader stores a different number in every scalar of a
// buffer, and the bytes must be those that the real package writes for the same value. The software device has no
// `f16`, so for schemas with one the offsets are worked out from the shader's text by WGSL's rules.
// builds: optimised
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { d, readFromArrayBuffer, writeToArrayBuffer } from 'typegpu';
import { Random } from '../behaviour/random.mjs';
import { forEachScalar, reflect } from '../behaviour/reflect.mjs';
import { bufferOf, decode } from '../behaviour/resources.mjs';
import { createPipelines } from '../pipelines.mjs';
import { checked, device, project, tally, tercet } from '../rig.mjs';

const SCHEMAS = 60;
const COMPONENTS = ['x', 'y', 'z', 'w'];
const range = (count) => Array.from({ length: count }, (_, i) => i);

// A shape has its source `text`, the real `schema`, and the `paths` of its scalars in order.

function leaf(random, hasHalves) {
  const suffix = random.pick(hasHalves ? 'fuihh' : 'fui');
  const width = 1 + random.below(4);
  if (width > 1 && random.chance(0.2)) {
    const paths = range(width).flatMap((column) => COMPONENTS.slice(0, width).map((row) => `.columns[${column}].${row}`));
    return { text: `d.mat${width}x${width}f`, schema: d[`mat${width}x${width}f`], paths };
  }
  const name = width > 1 ? `vec${width}${suffix}` : { f: 'f32', u: 'u32', i: 'i32', h: 'f16' }[suffix];
  return { text: `d.${name}`, schema: d[name], paths: width > 1 ? COMPONENTS.slice(0, width).map((part) => `.${part}`) : [''] };
}

function arrayOf(element, count) {
  const paths = range(count).flatMap((i) => element.paths.map((path) => `[${i}]${path}`));
  return { text: `d.arrayOf(${element.text}, ${count})`, schema: d.arrayOf(element.schema, count), paths };
}

function decorated(random, shape) {
  const wrap = (name, bytes) => (shape = { ...shape, text: `d.${name}(${bytes}, ${shape.text})`, schema: d[name](bytes, shape.schema) });
  if (random.chance(0.2)) wrap('size', d.sizeOf(shape.schema) + 4 * random.below(6));
  if (random.chance(0.2)) wrap('align', d.alignmentOf(shape.schema) << random.below(3));
  return shape;
}

function struct(random, hasHalves, depth) {
  const part = (level) => random.choose([
    [5, () => leaf(random, hasHalves)],
    [1, () => level && arrayOf(part(level - 1), 1 + random.below(3))],
    [1, () => level && struct(random, hasHalves, level - 1)],
  ]);
  const members = range(1 + random.below(4)).map(() => decorated(random, part(depth)));
  return {
    text: `d.struct({ ${members.map(({ text }, i) => `m${i}: ${text}`).join(', ')} })`,
    schema: d.struct(Object.fromEntries(members.map(({ schema }, i) => [`m${i}`, schema]))),
    paths: members.flatMap(({ paths }, i) => paths.map((path) => `.m${i}${path}`)),
  };
}

/** Two elements show the stride. The last two numbers are what `d.sizeOf` and `d.alignmentOf` give at build time. */
function subject(seed) {
  const hasHalves = seed % 3 === 0;
  const element = struct(new Random(seed), hasHalves, 2);
  const items = arrayOf(element, 2);
  const paths = [...items.paths.map((path) => `.items${path}`), '.size', '.alignment'];
  const values = [...items.paths.map((_, i) => i + 1), d.sizeOf(element.schema), d.alignmentOf(element.schema)];
  const written = [...values.slice(0, -2), 'size', 'alignment'];
  const source = `{
    const Element = ${element.text}, size = d.sizeOf(Element), alignment = d.alignmentOf(Element);
    const buffer = root.createMutable(d.struct({ items: d.arrayOf(Element, 2), size: d.u32, alignment: d.u32 }));
    const seed${seed} = root.createComputePipeline({ compute: tgpu.computeFn({ workgroupSize: [1] })(() => {
      ${paths.map((path, i) => `buffer.$${path} = ${written[i]};`).join(' ')}
    }) });
  }`;
  return { source, paths, values, hasHalves, schema: d.struct({ items: items.schema, size: d.u32, alignment: d.u32 }) };
}

const [runner, validator] = [await device(), await device({ execute: false })];

async function bytesFromDawn({ code }, size) {
  const storage = bufferOf(runner, { scalar: 'u32', width: 1, size, align: 4 });
  const readable = runner.createBuffer({ size: storage.size, usage: GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST });
  await checked(runner, () => {
    const pipeline = runner.createComputePipeline({ layout: 'auto', compute: { module: runner.createShaderModule({ code }) } });
    const encoder = runner.createCommandEncoder();
    const pass = encoder.beginComputePass();
    pass.setPipeline(pipeline);
    pass.setBindGroup(0, runner.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries: [{ binding: 0, resource: storage.binding }] }));
    pass.dispatchWorkgroups(1);
    pass.end();
    storage.copy(encoder, readable);
    runner.queue.submit([encoder.finish()]);
  });
  await readable.mapAsync(GPUMapMode.READ);
  return readable.getMappedRange().slice(0);
}

const at = (value, path) => path.match(/\w+/g).reduce((part, key) => part[key], value);

async function checkRun(program, { schema, paths, values }) {
  const value = readFromArrayBuffer(await bytesFromDawn(program, d.sizeOf(schema)), schema);
  assert.deepEqual(paths.map((path) => at(value, path)), values);
}

async function checkText(program, { schema, paths, values }) {
  await createPipelines(validator, program);
  const [{ type }] = reflect(program.code).bindings;
  assert.equal(type.size, d.sizeOf(schema));
  const bytes = new ArrayBuffer(type.size);
  const value = readFromArrayBuffer(bytes, schema);
  paths.forEach((path, i) => {
    const [, owner, key] = path.match(/^(.*)[.[](\w+)\]?$/);
    (owner ? at(value, owner) : value)[key] = values[i];
  });
  writeToArrayBuffer(bytes, schema, value);
  const slots = [];
  forEachScalar(type, 0, (...slot) => slots.push(slot));
  assert.deepEqual(decode(bytes, slots).values, values);
}

const subjects = range(SCHEMAS).map(subject);
const source = ["import { d, tgpu } from 'typegpu'; const root = await tgpu.init();", ...subjects.map((item) => item.source)];
const entry = join(project({ 'index.ts': source.join('\n') }), 'index.ts');
const builds = [[], ['--minify']].map((flags) => JSON.parse(tercet(['build', entry, '--json', ...flags]).stdout));

await tally(range(SCHEMAS), async (seed) => {
  for (const { programs, diagnostics } of builds) {
    const program = programs.find(({ name }) => name === `seed${seed}`);
    assert.ok(program, diagnostics[0]?.message);
    await (subjects[seed].hasHalves ? checkText : checkRun)(program, subjects[seed]);
  }
});
