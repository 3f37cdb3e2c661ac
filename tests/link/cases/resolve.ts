// outcomes: compiled, compiled, compiled, compiled, compiled
import { d, tgpu } from 'typegpu';
const layout = tgpu.bindGroupLayout({ out: { storage: d.f32, access: 'mutable' } });
const stepSlot = tgpu.slot(1);
const increment = tgpu.fn([])(() => { layout.$.out += stepSlot.$; });
const Step = d.struct({ size: d.f32 });
const take = tgpu.fn([Step])((step) => { layout.$.out += step.size; });
const entry = tgpu.computeFn({ workgroupSize: [1] })(() => { increment(); });

export async function run(root) {
  const out = root.createBuffer(d.f32).$usage('storage');
  const { code, usedBindGroupLayouts } = tgpu.resolveWithContext([entry], { config: (given) => given.with(stepSlot, 10) });
  const template = '@compute @workgroup_size(1) fn main() { increment(); }';
  const texts = [
    [code],
    [tgpu.resolve([entry]), 'entry'],
    [tgpu.resolve({ template, externals: { increment } }), 'main'],
    [`${tgpu.resolve([increment])} @compute @workgroup_size(1) fn own() { increment(); }`],
    [`${tgpu.resolve([take])} @compute @workgroup_size(1) fn own() { var s: Step; s.size = 100; take(s); }`],
  ];
  const group = root.unwrap(root.createBindGroup(usedBindGroupLayouts[0], { out }));
  for (const [text, entryPoint] of texts) {
    const { device } = root;
    const encoder = device.createCommandEncoder();
    const pass = encoder.beginComputePass();
    pass.setPipeline(device.createComputePipeline({
      layout: device.createPipelineLayout({ bindGroupLayouts: [root.unwrap(layout)] }),
      compute: { module: device.createShaderModule({ code: text }), entryPoint },
    }));
    pass.setBindGroup(0, group);
    pass.dispatchWorkgroups(1);
    pass.end();
    device.queue.submit([encoder.finish()]);
  }
  return out.read();
}
