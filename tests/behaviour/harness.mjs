// Runs any WGSL module on inputs made from a seed, so that two modules can be compared by what they do.
//
// A compute entry runs one workgroup. A vertex entry is drawn with a fragment shader that shows its outputs, and a
// fragment entry behind a vertex shader that covers the target, so that neither can hide the other.
import { checked } from '../rig.mjs';
import { Random } from './random.mjs';
import { reflect } from './reflect.mjs';
import { bufferOf, decode, resourceFor, textureOf, TRIALS } from './resources.mjs';

const [VERTICES, INSTANCES, LOCATIONS] = [24, 4, 16];

const located = (ios) => ios.filter(({ attributes }) => attributes.location);
const locationOf = ({ attributes }) => Number.parseInt(attributes.location);
const typeText = ({ scalar, width }) => (width > 1 ? `vec${width}<${scalar}>` : scalar);
const formatKind = ({ scalar }) => ({ u32: 'uint', i32: 'sint' })[scalar] ?? 'float';

// ---- The other stage

function varyingsStruct(varyings) {
  const member = ({ attributes: { location, interpolate }, type }, i) =>
    `@location(${location}) ${interpolate ? `@interpolate(${interpolate})` : ''} v${i}: ${typeText(type)},`;
  const enable = varyings.some(({ type }) => type.scalar === 'f16') ? 'enable f16;' : '';
  return `${enable} struct Varyings { @builtin(position) position: vec4f, ${varyings.map(member).join(' ')} }`;
}

function coveringVertexStage(varyings) {
  const value = ({ type }, i) => {
    const components = ['u.x', 'u.y', '(u.x + u.y) / 2', '1 - u.x / 2'].map((_, j, all) => all[(i + j) % 4]).slice(0, type.width);
    const scale = type.scalar[0] === 'f' ? `* ${[1, 1, 4][i % 3]}` : `+ ${i}`;
    return `${typeText(type)}(${components.map((component) => `${type.scalar}((${component}) ${scale})`)})`;
  };
  const code = `${varyingsStruct(varyings)}
    @vertex fn main(@builtin(vertex_index) i: u32) -> Varyings {
      let u = vec2f(vec2u(i << 1, i) & vec2u(2));
      return Varyings(vec4f(u * 2 - 1, 0.5, 1), ${varyings.map(value)});
    }`;
  return { code, entry: { name: 'main', inputs: [], isSupplied: true } };
}

function showingFragmentStage(varyings) {
  const widened = ({ type }, i) => `vec4f(${typeText({ ...type, scalar: 'f32' })}(v.v${i})${', 0'.repeat(4 - type.width)})`;
  const terms = varyings.map((varying, i) => ` + ${widened(varying, i)} * ${1 + i / 4}`);
  const code = `${varyingsStruct(varyings)}
    @fragment fn main(v: Varyings) -> @location(0) vec4f { return vec4f(1, 1, v.position.zw)${terms.join('')}; }`;
  const outputs = [{ attributes: { location: '0' }, type: { scalar: 'f32', width: 4 } }];
  return { code, entry: { name: 'main', outputs, isSupplied: true } };
}

/** Each job is one pipeline: its stages by name, each with its code and its entry. */
function jobsOf(code, entries, drawsTogether) {
  const of = (stage) => entries.filter((entry) => entry.stage === stage).map((entry) => ({ code, entry }));
  const computes = of('compute').map((compute) => ({ compute }));
  const [vertex] = of('vertex');
  if (drawsTogether && vertex && of('fragment').length) return [...computes, ...of('fragment').map((fragment) => ({ vertex, fragment }))];
  return [
    ...computes,
    ...of('vertex').map((stage) => ({ vertex: stage, fragment: showingFragmentStage(located(stage.entry.outputs)) })),
    ...of('fragment').map((stage) => ({ vertex: coveringVertexStage(located(stage.entry.inputs)), fragment: stage })),
  ];
}

// ---- Pipelines

function targetsOf(gpu, outputs) {
  const colours = located(outputs).filter(({ attributes }) => attributes.blend_src !== '1');
  const targets = [];
  for (const output of colours) {
    const format = `${['r', 'rg', 'rg', 'rgba'][output.type.width - 1]}${colours.length > 2 ? 16 : 32}${formatKind(output.type)}`;
    targets[locationOf(output)] = textureOf(gpu, format, GPUTextureUsage.RENDER_ATTACHMENT);
  }
  const needsDepth = !colours.length || outputs.some(({ attributes }) => attributes.builtin === 'frag_depth');
  return { targets: Array.from(targets), depth: needsDepth ? textureOf(gpu, 'depth32float', GPUTextureUsage.RENDER_ATTACHMENT) : undefined };
}

/** One buffer holds all attributes. Each location has its own four numbers, whichever others are declared. */
function attributesOf(gpu, inputs) {
  const attributes = located(inputs);
  if (!attributes.length) return { layouts: [] };
  const scalarAt = (location) => attributes.find((input) => locationOf(input) === location)?.type.scalar.replace('16', '32') ?? 'f32';
  const members = Array.from({ length: LOCATIONS }, (_, i) => ({ offset: 16 * i, type: { scalar: scalarAt(i), width: 4, size: 16 } }));
  const stride = 16 * LOCATIONS;
  const layout = attributes.map((input) => ({
    shaderLocation: locationOf(input),
    offset: 16 * locationOf(input),
    format: `${formatKind(input.type)}32x4`,
  }));
  const vertices = bufferOf(gpu, { element: { members }, count: VERTICES, stride, size: stride * VERTICES, align: 16 });
  return { layouts: [{ arrayStride: stride, attributes: layout }], vertices };
}

function computePass(gpu, job, stage) {
  const pipeline = gpu.createComputePipeline({ layout: 'auto', compute: stage(job.compute) });
  return { pipeline, begin: (encoder) => encoder.beginComputePass(), run: (pass) => pass.dispatchWorkgroups(1), inputs: [], outputs: [] };
}

function renderPass(gpu, job, stage) {
  const { targets, depth } = targetsOf(gpu, job.fragment.entry.outputs);
  const { layouts, vertices } = attributesOf(gpu, job.vertex.entry.inputs);
  const pipeline = gpu.createRenderPipeline({
    layout: 'auto',
    vertex: { ...stage(job.vertex), buffers: layouts },
    fragment: { ...stage(job.fragment), targets: targets.map((target) => (target ? { format: target.format } : null)) },
    depthStencil: depth && { format: depth.format, depthWriteEnabled: true, depthCompare: 'always' },
  });
  const begin = (encoder) =>
    encoder.beginRenderPass({
      colorAttachments: targets.map((target) => (target ? { view: target.binding, loadOp: 'clear', storeOp: 'store' } : null)),
      depthStencilAttachment: depth && { view: depth.binding, depthClearValue: 0, depthLoadOp: 'clear', depthStoreOp: 'store' },
    });
  const run = (pass) => {
    if (vertices) pass.setVertexBuffer(0, vertices.binding.buffer);
    pass.draw(...(job.vertex.entry.isSupplied ? [3] : [VERTICES, INSTANCES]));
  };
  const outputs = [...targets, depth].flatMap((resource, i) => (resource ? [{ name: `target ${i}`, resource }] : []));
  return { pipeline, begin, run, inputs: vertices ? [{ name: 'vertices', key: -1, resource: vertices }] : [], outputs };
}

/** An automatic layout holds only what the entry points use, and the device's refusals are the one way to learn what. */
async function bindGroup(gpu, pipeline, group, candidates) {
  const layout = await checked(gpu, () => pipeline.getBindGroupLayout(group)).catch(() => null);
  const attempt = (bindings) => {
    const entries = bindings.map(({ binding, resource }) => ({ binding, resource: resource.binding }));
    return checked(gpu, () => gpu.createBindGroup({ layout, entries }));
  };
  for (let used = candidates; layout; ) {
    try {
      return { group, used, value: await attempt(used) };
    } catch (error) {
      const unused = error.message.match(/binding index (\d+) not present/)?.[1];
      if (!unused) throw error;
      used = used.filter(({ binding }) => binding !== Number(unused));
    }
  }
  return null;
}

// ---- Running

async function readBack(gpu, encoder, outputs) {
  const usage = GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST;
  const buffers = outputs.map(({ resource }) => gpu.createBuffer({ size: resource.size, usage }));
  outputs.forEach(({ resource }, i) => resource.copy(encoder, buffers[i]));
  await checked(gpu, () => gpu.queue.submit([encoder.finish()]));
  await Promise.all(buffers.map((buffer) => buffer.mapAsync(GPUMapMode.READ)));
  const contents = buffers.map((buffer) => buffer.getMappedRange().slice(0));
  for (const buffer of buffers) buffer.destroy();
  return contents;
}

async function runTrial(gpu, { pipeline, begin, run, groups, inputs, outputs }, seed, trial) {
  const fill = ({ resource, key }) => [resource, resource.fill(new Random((seed * TRIALS + trial) * 4099 + key), trial)];
  const initial = new Map(inputs.map(fill));
  const encoder = gpu.createCommandEncoder();
  const pass = begin(encoder);
  pass.setPipeline(pipeline);
  for (const { group, value } of groups) pass.setBindGroup(group, value);
  run(pass);
  pass.end();
  return (await readBack(gpu, encoder, outputs)).map((bytes, i) => {
    const { name, resource } = outputs[i];
    const { values, tolerances } = decode(bytes, resource.slots);
    const before = decode(initial.get(resource) ?? new ArrayBuffer(resource.size), resource.slots).values;
    return { name, values, tolerances, changes: values.filter((value, j) => value !== before[j] && Number.isFinite(value)) };
  });
}

/** Entry points may use one slot for different variables. */
function bindingsFor(job, bindings) {
  const isMentioned = ({ name }) => Object.values(job).some(({ entry }) => entry.mentions?.has(name));
  const mentionedLast = bindings.toSorted((a, b) => isMentioned(a) - isMentioned(b));
  return [...new Map(mentionedLast.map((variable) => [`${variable.group} ${variable.binding}`, variable])).values()];
}

async function runJob(gpu, job, { bindings, openOverrides }, { seed, trials, keyOf }) {
  const stage = ({ code, entry }) => ({
    module: gpu.createShaderModule({ code }),
    entryPoint: entry.name,
    constants: Object.fromEntries((entry.isSupplied ? [] : openOverrides).map((key) => [key, 2])),
  });
  const pass = await checked(gpu, () => (job.compute ? computePass : renderPass)(gpu, job, stage));
  // Filtering across a cube's corner gives different results from run to run on SwiftShader.
  const filter = bindings.some(({ type }) => type.handle?.includes('cube')) ? 'nearest' : 'linear';
  const bound = bindingsFor(job, bindings).map((binding) => ({ ...binding, key: keyOf(binding), resource: resourceFor(gpu, binding.type, filter) }));
  const groups = [];
  for (const group of new Set(bound.map((binding) => binding.group)))
    groups.push(await bindGroup(gpu, pass.pipeline, group, bound.filter((binding) => binding.group === group)));
  const used = groups.flatMap((group) => group?.used ?? []).toSorted((a, b) => a.key - b.key);
  const outputs = [...pass.outputs, ...used.filter(({ isWritable }) => isWritable)];
  const ready = { ...pass, groups: groups.filter(Boolean), inputs: [...pass.inputs, ...used], outputs };
  const results = [];
  while (results.length < trials || (results.length < TRIALS && !isTelling({ trials: results })))
    results.push(await runTrial(gpu, ready, seed, results.length));
  for (const { resource } of [...bound, ...pass.inputs, ...pass.outputs]) resource.destroy();
  const name = Object.values(job).flatMap(({ entry }) => (entry.isSupplied ? [] : [entry.name])).join(' and ');
  return { name, used: used.map(({ key }) => key), trials: results };
}

/**
 * What each pipeline of a module leaves in its targets and writable bindings, in each of some trials. Options:
 * - `like`: other code with the same interface, to read it from
 * - `drawsTogether`: the vertex entry feeds the fragment entries, for modules whose varyings differ
 * - `keyOf({ group, binding, name, type })`: a number; bindings with equal keys are filled alike
 * - `seed`
 * - `trials`: the fewest; a pipeline that shows nothing gets more
 */
export async function observe(gpu, code, options = {}) {
  const { like = code, drawsTogether = false, seed = 0, trials = 5 } = options;
  const { keyOf = ({ group, binding }) => group * 1000 + binding } = options;
  const shape = reflect(like);
  const observed = [];
  for (const job of jobsOf(code, shape.entries, drawsTogether)) observed.push(await runJob(gpu, job, shape, { seed, trials, keyOf }));
  return observed;
}

/** WGSL does not say what becomes of an infinity or a NaN. */
function isClose(expected, actual, tolerance) {
  return !Number.isFinite(expected) || Math.abs(expected - actual) <= tolerance * Math.max(1, Math.abs(expected));
}

/** The first difference between two observations, in words, or null. */
export function difference(expected, actual, { comparesUse = true } = {}) {
  if (expected.length !== actual.length) return `there are ${actual.length} pipelines, and were ${expected.length}`;
  for (const [job, { name, used, trials }] of expected.entries()) {
    if (comparesUse && `${used}` !== `${actual[job].used}`) return `${name} uses the bindings ${actual[job].used}, and used ${used}`;
    for (const [trial, outputs] of trials.slice(0, actual[job].trials.length).entries()) {
      for (const [output, { name: place, values, tolerances }] of outputs.entries()) {
        const got = actual[job].trials[trial][output]?.values ?? [];
        const at = values.findIndex((value, i) => !isClose(value, got[i], tolerances[i]));
        if (at >= 0) return `${name}, trial ${trial}: number ${at} of ${place} is ${got[at]}, and was ${values[at]}`;
      }
    }
  }
  return null;
}

/** Whether a pipeline showed its work: over its trials it wrote at least eight different finite numbers. */
export function isTelling({ trials }) {
  const written = trials.map((outputs) => outputs.flatMap(({ changes }) => changes));
  return new Set(written.flat()).size >= 8;
}
