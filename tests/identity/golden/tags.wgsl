struct storage2 {
  low: atomic<u32>,
  high: atomic<u32>,
}

@group(0) @binding(0) var<storage, read_write> front: array<f32>;
@group(0) @binding(1) var<storage, read_write> back: array<f32>;
@group(0) @binding(2) var<storage, read_write> counts: storage2;

fn lastOf() -> f32 {
  return front[i32(arrayLength(&front)) - 1];
}

fn lastOf2() -> f32 {
  return back[i32(arrayLength(&back)) - 1];
}

@compute @workgroup_size(1)
fn main(@builtin(global_invocation_id) id: vec3u) {
  var fromTag = 0;
  var toTag = 1;
  for (var round = 0u; round < id.y; round++) {
    var value = 0.0;
    if fromTag == 0 {
      value = front[id.x];
    } else {
      value = back[id.x];
    }
    let value2 = id.x + 1;
    var value3 = 0.0;
    if fromTag == 0 {
      value3 = front[value2];
    } else {
      value3 = back[value2];
    }
    let value4 = value + value3;
    if toTag == 1 {
      back[id.x] = value4;
    } else {
      front[id.x] = value4;
    }
    let spareTag = fromTag;
    fromTag = toTag;
    toTag = spareTag;
  }
  var value: f32;
  if fromTag == 0 {
    value = lastOf();
  } else {
    value = lastOf2();
  }
  let value2 = value;
  var objectTag: i32;
  if value2 > 0.5 {
    objectTag = 0;
  } else {
    objectTag = 1;
  }
  if objectTag == 0 {
    atomicAdd(&counts.high, 1);
  } else {
    atomicAdd(&counts.low, 1);
  }
}
