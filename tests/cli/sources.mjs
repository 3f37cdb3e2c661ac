// Small inputs that the command's suites share.
import { readdirSync } from 'node:fs';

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

const filesIn = (folder, ending) => readdirSync(folder).filter((name) => name.endsWith(ending)).map((name) => `${folder}/${name}`);

/** Real programs in both languages, of which one has several roots. */
export const MANY_INPUTS = [...filesIn('examples', '.ts'), ...filesIn('examples/hand', '.wgsl'), 'bench/programs/island/index.ts'];
