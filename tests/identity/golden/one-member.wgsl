struct Chunk {
  heights: array<f32, 1024>,
  water: f32,
}

@group(0) @binding(0) var<storage, read> chunks: array<Chunk>;
@group(0) @binding(1) var<storage, read_write> result: array<f32>;

fn depthAt(index: u32, cell: u32) -> f32 {
  return chunks[index].water - chunks[index].heights[cell];
}

fn slope(heights: ptr<function, array<f32, 256>>, cell: u32) -> f32 {
  return (*heights)[cell + 1] - (*heights)[cell];
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let value = id.y + 1;
  var wetterIndex: u32;
  if chunks[id.y].water > chunks[value].water {
    wetterIndex = id.y;
  } else {
    wetterIndex = value;
  }
  var local = array<f32, 256>();
  local[id.x] = chunks[wetterIndex].heights[id.x];
  result[id.x] = depthAt(id.y, id.x) + depthAt(value, id.x) + slope(&local, id.z);
}
