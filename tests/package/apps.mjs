// A small app whose one shader comes from two files, and which needs no GPU to tell what that shader is.

export const GAIN = `import { d } from 'typegpu';

export const amplified = (level: number): number => {
  'use gpu';
  return d.f32(level) * 123;
};
`;

export const shaderOf = (helper = './gain.ts') => `import { d, tgpu } from 'typegpu';
import { amplified } from '${helper}';

const layout = tgpu.bindGroupLayout({ level: { storage: d.f32, access: 'mutable' } });
const amplify = tgpu.computeFn({ workgroupSize: [1] })(() => {
  'use gpu';
  layout.$.level = amplified(layout.$.level);
});

export const shader: string = tgpu.resolve([amplify]);
`;

export const APP = { 'main.ts': shaderOf(), 'gain.ts': GAIN };

/** Whether a bundle holds the finished shader, which TypeGPU would make only at run time. */
export const isCompiled = (code, gain = 123) => new RegExp(`@workgroup_size\\(1\\)[^'"\`]*${gain}|${gain}[^'"\`]*@workgroup_size\\(1\\)`).test(code);
