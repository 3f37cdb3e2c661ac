// Traps for the emitter and the size optimiser. Each cases/*.wgsl is a compute shader that must leave the same buffers
// as it is, as readable output and minified; both outputs must suit naga if the input does. The minified one must be
// smaller, and lose every declared name of eight letters or more.
// Buffers start as the i32s 1, 2, 3…, and the layout is 'auto'. A line `// options: {…}` may give:
//   entryPoint  instead of `main`
//   constants   override values, by name or id
//   buffers     [group, binding] of each buffer beside `io`, which is [0, 0]
//   keep        names to pass to --keep
//   stays       text that the minified output must contain
//   lacks       text that it must not contain
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { checked, device, nagaErrors, tally, tercet } from '../rig.mjs';

const LONG_NAME = /(?<=\b(?:fn|let|var|var<.*?>|const|struct|alias)\s+)\p{XID_Continue}{8,}|\p{XID_Continue}{8,}(?=:)/gu;
const INITIAL = Int32Array.from({ length: 64 }, (_, i) => i + 1);

const folder = fileURLToPath(new URL('cases', import.meta.url));
const gpu = await device();

/** Dispatches one workgroup, and returns the contents of all the buffers, end to end. */
async function run(code, { entryPoint = 'main', constants, buffers = [] }) {
  const { STORAGE, UNIFORM, COPY_SRC, COPY_DST, MAP_READ } = GPUBufferUsage;
  const size = INITIAL.byteLength;
  const slots = [[0, 0], ...buffers].map(([group, binding]) => {
    const buffer = gpu.createBuffer({ size, usage: STORAGE | UNIFORM | COPY_SRC | COPY_DST });
    gpu.queue.writeBuffer(buffer, 0, INITIAL);
    return { group, binding, resource: { buffer } };
  });
  const result = gpu.createBuffer({ size: size * slots.length, usage: MAP_READ | COPY_DST });

  await checked(gpu, () => {
    const module = gpu.createShaderModule({ code });
    const pipeline = gpu.createComputePipeline({ layout: 'auto', compute: { module, entryPoint, constants } });
    const encoder = gpu.createCommandEncoder();
    const pass = encoder.beginComputePass();
    pass.setPipeline(pipeline);
    for (const group of new Set(slots.map((slot) => slot.group))) {
      const entries = slots.filter((slot) => slot.group === group);
      pass.setBindGroup(group, gpu.createBindGroup({ layout: pipeline.getBindGroupLayout(group), entries }));
    }
    pass.dispatchWorkgroups(1);
    pass.end();
    slots.forEach(({ resource }, i) => encoder.copyBufferToBuffer(resource.buffer, 0, result, i * size, size));
    gpu.queue.submit([encoder.finish()]);
  });
  await result.mapAsync(GPUMapMode.READ);
  return [...new Int32Array(result.getMappedRange())];
}

/** A shader that never ends holds the device, so no later case could run. */
function giveUp(name) {
  console.log(`FAIL ${name}: the shader does not end`);
  process.exit(1);
}

function compile(name) {
  const file = join(folder, name);
  const source = readFileSync(file, 'utf8');
  const options = JSON.parse(source.match(/^\/\/ options: (.*)/m)?.[1] ?? '{}');
  const kept = (options.keep ?? []).flatMap((word) => ['--keep', word]);
  return { source, options, outputs: [tercet(['build', file]), tercet(['minify', file, ...kept])] };
}

function checkMinified(source, output, { stays = [], lacks = [] }) {
  assert.deepEqual(stays.filter((text) => !output.includes(text)), [], 'text was lost');
  assert.deepEqual(lacks.filter((text) => output.includes(text)), [], 'unwanted text is there');
  const code = source.replace(/\/\/.*/g, '');
  assert.ok(output.length < code.length, 'no smaller than the input without its line comments');
  const left = [...new Set(code.match(LONG_NAME))].filter((word) => output.includes(word) && !stays.includes(word));
  assert.deepEqual(left, [], `names left: ${left}`);
}

const names = readdirSync(folder).sort();
const cases = names.map(compile);
const naga = nagaErrors(cases.flatMap(({ source, outputs }) => [source, ...outputs.map(({ stdout }) => stdout)]));

await tally(names, async (name) => {
  const index = names.indexOf(name);
  const { source, options, outputs } = cases[index];
  const [sourceError, ...outputErrors] = naga.slice(3 * index, 3 * index + 3);
  const expected = await run(source, options);
  assert.ok(INITIAL.some((value, i) => value !== expected[i]), 'the case leaves io as it was');

  for (const [i, { status, stdout, stderr }] of outputs.entries()) {
    const kind = i ? 'minified' : 'readable';
    assert.equal(status, 0, stderr);
    const watchdog = setTimeout(giveUp, 20_000, name);
    const actual = await run(stdout, options).finally(() => clearTimeout(watchdog));
    const wrong = expected.findIndex((value, word) => value !== actual[word]);
    assert.equal(wrong, -1, `${kind}: word ${wrong} is ${actual[wrong]}, and was ${expected[wrong]}`);
    assert.ok(sourceError || !outputErrors[i], `${kind}: ${outputErrors[i]?.trim()}`);
  }
  checkMinified(source, outputs[1].stdout, options);
});
