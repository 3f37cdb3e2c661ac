// steps: promote-all dead demote lower wgsl
// `mode` is assigned while control flow is uniform. Assigning it at the `break` instead would make the barrier illegal.
@group(0) @binding(0) var<uniform> choice: i32;
@group(0) @binding(1) var<storage, read_write> io: array<i32, 4>;

@compute @workgroup_size(4) fn main(@builtin(local_invocation_index) index: u32) {
  var mode = 0;
  switch choice {
    case 0 {
      mode = 1;
      if index == 0 {
        break;
      }
      io[index] = 1;
    }
    default {}
  }
  if mode == 1 {
    workgroupBarrier();
  }
}
