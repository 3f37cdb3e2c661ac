// outcomes: compiled, compiled
// gone: localProduct, PairRecord, unusedExternal
import { d, tgpu } from 'typegpu';
import { output } from './lib/harness.ts';

const PairRecord = d.struct({ left: d.f32, right: d.f32 });

export async function run(root) {
  const out = output(root);
  const gain = root.createUniform(d.f32, 3);
  const layout = tgpu.bindGroupLayout({ extra: { uniform: d.f32 } });
  const scaledBy = tgpu.fn([d.f32], d.f32)`(x) {
    let localProduct = PairRecord(x * gain, layout.$.extra);
    return localProduct.left + localProduct.right;
  }`.$uses({ PairRecord, gain, layout, unusedExternal: d.f32 });
  const compute = tgpu.computeFn({ workgroupSize: [1] })`{ target[0] = scaledBy(2); }`.$uses({ target: out, scaledBy });
  const group = root.createBindGroup(layout, { extra: root.createBuffer(d.f32, 10).$usage('uniform') });
  root.createComputePipeline({ compute }).with(group).dispatchWorkgroups(1);

  const later = tgpu.computeFn({ workgroupSize: [1] })`{ results[1] = factor; }`;
  later.$uses({ factor: gain, results: out });
  root.createComputePipeline({ compute: later }).dispatchWorkgroups(1);
  return out.read();
}
