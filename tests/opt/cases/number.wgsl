// steps: number dead ir
// A load is shared until its memory may change; a product of matrices, an atomic and a subgroup op never are.
enable subgroups;
@group(0) @binding(0) var<storage, read_write> a: f32;
@group(0) @binding(1) var<storage, read_write> b: f32;
@group(0) @binding(2) var<uniform> k: f32;
@group(0) @binding(3) var<storage, read_write> counter: atomic<u32>;

fn loads() {
  b = a * k;
  b = k * a;
  storageBarrier();
  b = a * k;
  loop {
    b = a + k;
    a = b;
    if b > 9 { break; }
  }
}

fn never(m: mat2x2f, n: mat2x2f, x: u32) -> u32 {
  a = determinant(m * n + n * m);
  return atomicLoad(&counter) + atomicLoad(&counter) + subgroupAdd(x) + subgroupAdd(x);
}
