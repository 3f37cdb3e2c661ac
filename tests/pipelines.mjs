// Makes a program's pipelines from its entry in the manifest, with nothing left to `layout: 'auto'`.
import { checked } from './rig.mjs';

const TARGET_FORMATS = { f: 'float', h: 'float', i: 'sint', u: 'uint' };
const ROOMY_STRIDE = 16; // No vertex format is larger.

function pipelineLayout(gpu, { bindings, uniformBlock }) {
  const entries = uniformBlock ? [...bindings, uniformBlock] : bindings;
  const length = Math.max(0, ...entries.map(({ group }) => group + 1));
  const groupLayout = (_, index) => gpu.createBindGroupLayout({ entries: entries.filter(({ group }) => group === index) });
  return gpu.createPipelineLayout({ bindGroupLayouts: Array.from({ length }, groupLayout) });
}

/** One buffer for each step mode, since a device has fewer buffers than attributes. */
function vertexBuffers({ attributes }) {
  return ['vertex', 'instance'].map((stepMode) => ({
    stepMode,
    arrayStride: ROOMY_STRIDE,
    attributes: attributes
      .filter((attribute) => attribute.stepMode === stepMode)
      .map(({ format, location }) => ({ format, offset: 0, shaderLocation: location })),
  }));
}

function colorTargets({ targets }) {
  const states = [];
  for (const { location, type } of targets) {
    const [, width = 1, suffix = type[0]] = type.match(/^vec(\d)<?(\w)/) ?? [];
    states[location] = { format: `${['r', 'rg', 'rg', 'rgba'][width - 1]}16${TARGET_FORMATS[suffix]}` };
  }
  return Array.from(states, (state) => state ?? null);
}

/** Throws Dawn's first complaint. A stage with no partner is checked as far as WebGPU allows. */
export function createPipelines(gpu, program) {
  return checked(gpu, () => {
    const module = gpu.createShaderModule({ code: program.code });
    const layout = pipelineLayout(gpu, program);
    const constants = Object.fromEntries(program.overrides.filter((o) => !o.hasDefault).map(({ key }) => [key, 1]));
    const stages = (wanted) =>
      program.entryPoints.filter(({ stage }) => stage === wanted).map(({ name }) => ({ module, entryPoint: name, constants }));

    for (const compute of stages('compute')) gpu.createComputePipeline({ layout, compute });
    const [[vertex], [fragment]] = [stages('vertex'), stages('fragment')];
    if (!vertex) return;
    gpu.createRenderPipeline({
      layout,
      vertex: { ...vertex, buffers: vertexBuffers(program) },
      fragment: fragment && { ...fragment, targets: colorTargets(program) },
      depthStencil: { format: 'depth32float', depthWriteEnabled: true, depthCompare: 'less' },
    });
  });
}
