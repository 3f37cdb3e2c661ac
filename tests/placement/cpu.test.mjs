// The CPU section computes what the GPU would. The shader runs through the host module's `dispatch`.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { checked, project, tally } from '../rig.mjs';
import { FLOATS, INPUTS, INTEGERS, SOURCE } from './expressions.mjs';
import { build, gpu } from './scene.mjs';

async function run(flags) {
  const [{ host }] = await build([join(project({ 'both.ts': SOURCE }), 'both.ts')], flags);
  const size = 32 * (FLOATS.length + INTEGERS.length);
  const [floats, integers] = [0, 1].map(() => gpu.createBuffer({ size, usage: GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_SRC }));
  const result = gpu.createBuffer({ size: 2 * size, usage: GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST });
  await checked(gpu, () => {
    const encoder = gpu.createCommandEncoder();
    const pass = encoder.beginComputePass();
    host.create(gpu).dispatch(pass, { inputs: INPUTS, resources: { floats, integers } });
    pass.end();
    [floats, integers].forEach((buffer, i) => encoder.copyBufferToBuffer(buffer, 0, result, i * size, size));
    gpu.queue.submit([encoder.finish()]);
  });
  await result.mapAsync(GPUMapMode.READ);
  const bytes = result.getMappedRange();
  return { floats: new Float32Array(bytes.slice(0, size)), integers: new Uint32Array(bytes.slice(size)) };
}

const runs = [await run([]), await run(['--minify'])];
await tally([...FLOATS, ...INTEGERS], (text) => {
  const isFloat = FLOATS.includes(text);
  const at = 8 * (isFloat ? FLOATS : INTEGERS).indexOf(text);
  for (const { floats, integers } of runs) {
    const [onCpu, onGpu] = [at, at + 4].map((start) => [...(isFloat ? floats : integers).subarray(start, start + 4)]);
    const agrees = (value, i) => Math.abs(value - onGpu[i]) <= (isFloat ? 1e-3 * Math.max(1, Math.abs(value)) : 0);
    assert(onCpu.every(agrees), `${onCpu} on the CPU, ${onGpu} on the GPU`);
  }
});
