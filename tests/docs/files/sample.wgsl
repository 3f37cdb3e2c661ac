@group(0) @binding(0) var<storage, read_write> samples: array<f32>;

fn smoothed(first: u32) -> f32 {
  var total = 0.0;
  for (var index = first; index < first + 4u; index++) {
    total += sqrt(samples[index]);
  }
  return total;
}

@compute @workgroup_size(1)
fn main() {
  samples[0] = smoothed(1u) - smoothed(9u);
}
