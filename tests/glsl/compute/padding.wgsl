// std430 cannot say these sizes and alignments.
struct Item { @size(12) id: i32, @align(8) place: vec2f, turn: mat2x3f, hits: array<u32, 3> }
struct Store { @align(32) count: atomic<u32>, @size(20) spare: u32, items: array<Item> }
@group(1) @binding(4) var<storage, read_write> store: Store;
@group(0) @binding(9) var<storage> plain: array<vec3u>;

@compute @workgroup_size(2)
fn main(@builtin(global_invocation_id) id: vec3u) {
  var item = store.items[id.x + 4];
  item.id = -item.id;
  item.hits[id.x] += plain[id.x + 1].y;
  store.items[id.x] = item;
  store.items[id.x + 2].hits[2] *= arrayLength(&store.items) + arrayLength(&plain);
  store.items[7 + id.x].turn[id.x].z = 1.5;
  atomicAdd(&store.count, store.spare);
}
