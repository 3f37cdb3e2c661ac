// Writes apps in which each small piece of GPU code is a pipeline of its own.
import { join } from 'node:path';
import { project } from '../rig.mjs';

const PRELUDE = `import { common, d, std, tgpu } from 'typegpu';
import * as typegpu from 'typegpu';
const root = await tgpu.init();
const Row = d.struct({ a: d.vec4f, b: d.vec4f, c: d.vec4f, u: d.vec4u, i: d.vec4i, m: d.mat4x4f });
const data = tgpu.bindGroupLayout({
  rows: { storage: d.arrayOf(Row) },
  results: { storage: d.arrayOf(d.vec4f), access: 'mutable' },
}).$idx(0);`;

const OPERANDS = ['a', 'b', 'c', 'u', 'i', 'm'].map((name) => `const ${name} = data.$.rows[index].${name};`).join(' ');

const STAGES = {
  compute: (body) => `createComputePipeline({ compute: tgpu.computeFn({ workgroupSize: [16], in: { index: d.builtin.localInvocationIndex } })(({ index }) => {
    ${OPERANDS} ${body('data.$.results[index] =')} }) })`,
  fragment: (body) => `createRenderPipeline({ vertex: common.fullScreenTriangle, targets: { format: 'rgba16float' },
    fragment: tgpu.fragmentFn({ in: { uv: d.vec2f }, out: d.vec4f })(({ uv }) => { const index = d.u32(0); ${OPERANDS} ${body('return')} }) })`,
};

/**
 * The pipeline `name`, which runs `before` and gives `d.vec4f(value)`. Both can read `a`, `b`, `c` (vec4f), `u`, `i`
 * and `m`. `declare` stands before the pipeline, and `on` is what makes it.
 */
export function kernel(name, { value, before = '', declare = '', on = 'root', stage = 'compute' }) {
  const body = (give) => `${before}\n${give} d.vec4f(${value});`;
  return `{ ${declare}\nconst ${name} = ${on}.${STAGES[stage](body)}; }`;
}

/** The entry file of an app with these parts. */
export const app = (parts, otherFiles = {}) =>
  join(project({ 'index.ts': [PRELUDE, ...parts].join('\n'), ...otherFiles }), 'index.ts');
