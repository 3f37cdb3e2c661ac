// steps: relabel pipeline wgsl
// `relabel` sends some of these jumps to the outer loop, as JavaScript's labels can. Those of a kind share a flag.
@group(0) @binding(0) var<storage, read_write> io: array<i32, 16>;

@compute @workgroup_size(1) fn main() {
  for (var row = 0; row < 4; row++) {
    for (var column = 0; column < 4; column++) {
      if io[column] == 0 { continue; }
      if io[column] == row { continue; }
      if io[row] < -column { continue; }
      io[column]++;
    }
    io[row]--;
  }
}
