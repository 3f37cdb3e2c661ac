// Small inputs that the command's suites share.

export const DOUBLE_WGSL = `struct Counters { total: u32, spare: u32 }
@group(0) @binding(0) var<storage, read_write> counters: Counters;

fn doubled(amount: u32) -> u32 {
  return amount * 2u;
}

@compute @workgroup_size(1)
fn main() {
  counters.total = doubled(counters.total);
}
`;

/** A module with one exported compute function, which stores `value`. */
export const kernel = (name, value = '1', imports = '') => `import { d, tgpu } from 'typegpu';
${imports}
const layout = tgpu.bindGroupLayout({ result: { storage: d.f32, access: 'mutable' } });
export const ${name} = tgpu.computeFn({ workgroupSize: [1] })(() => {
  'use gpu';
  layout.$.result = ${value};
});
`;
