struct Tallies { sum: atomic<u32>, least: atomic<i32>, swaps: array<atomic<u32>, 4>, seen: array<u32> }
@group(0) @binding(0) var<storage, read_write> tallies: Tallies;
var<workgroup> arrived: atomic<u32>;
var<workgroup> strip: array<vec2u, 50>;
var<workgroup> verdict: u32;

fn take(counter: ptr<storage, atomic<u32>, read_write>, amount: u32) { atomicSub(counter, amount + 1); }

@compute @workgroup_size(4, 2, 2)
fn main(@builtin(local_invocation_index) index: u32, @builtin(local_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
  atomicAdd(&arrived, id.z + groups.x);
  atomicMin(&tallies.least, -i32(index));
  take(&tallies.sum, index);
  strip[index * 3].x += index;
  workgroupBarrier();
  if index == 0 { verdict = atomicLoad(&arrived) + arrayLength(&tallies.seen); }
  let agreed = workgroupUniformLoad(&verdict);
  tallies.seen[index] = agreed + strip[45 - index].x + strip[49].y;
  storageBarrier();
  if index < 4 {
    let outcome = atomicCompareExchangeWeak(&tallies.swaps[index], 4 + index / 2, 99);
    tallies.seen[20 + index] = outcome.old_value * 2 + u32(outcome.exchanged) + tallies.seen[15 - index];
  }
  if index == 5 { atomicStore(&arrived, 0); }
}
