// Workgroup memory starts as zeros, also where atomics lie inside structs and arrays, small or large.
struct Bin { count: atomic<u32>, least: array<atomic<i32>, 2>, mark: u32 }
struct Table { bins: array<Bin, 6>, total: atomic<u32> }
@group(0) @binding(0) var<storage, read_write> results: array<u32>;
var<workgroup> bin: Bin;
var<workgroup> table: Table;
var<workgroup> grid: array<array<atomic<u32>, 2>, 3>;

@compute @workgroup_size(6)
fn main(@builtin(local_invocation_index) index: u32) {
  atomicAdd(&bin.count, index);
  atomicMin(&table.bins[index].least[1], -i32(index));
  atomicAdd(&grid[index / 2][1], index);
  workgroupBarrier();
  let least = atomicLoad(&table.bins[5 - index].least[1]) + atomicLoad(&bin.least[0]);
  results[index] = atomicLoad(&bin.count) * 100 + u32(least) * 10 + atomicLoad(&grid[index % 3][1]) + atomicLoad(&table.total);
}
