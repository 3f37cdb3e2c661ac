// naga refuses `array(…)` of arrays unless all of them are abstract, or none.
@group(0) @binding(0) var<storage, read_write> io: array<i32, 64>;

const unsigned = array<array<u32, 2>, 2>(array(1u, 2u), array(3u, 4u));

@compute @workgroup_size(1)
fn main() {
  var mixed = array<array<i32, 2>, 2>(array(io[0], 2), array(3i, 4i));
  var padded = array<array<i32, 2>, 2>(array<i32, 2>(), array(5i, 6i));
  let row = io[0];
  let column = io[1] - 2;
  io[2] = mixed[row][column] + padded[row][column] * 10;
  io[3] = i32(unsigned[row][column] - 4);
}
