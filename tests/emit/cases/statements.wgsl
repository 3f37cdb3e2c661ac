// The shapes that people write come back as they were.
@group(0) @binding(0) var<storage, read_write> cells: array<vec4u>;

fn classify(n: u32) -> u32 {
  if n < 2 { cells[0].x++; return 0; } else if n < 10 { cells[0].y--; return 1; } else { return n / 2; }
}

fn halve(place: ptr<function, vec2u>) { (*place).x >>= 1; *place += vec2(1, 2); }

@compute @workgroup_size(8, 1)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if !(id.x < 64 && id.y != 3) { return; }
  var pair = id.xy;
  for (var i = 0u; i < id.z; i += 2) {
    if i == 4 { continue; }
    var untouched: array<u32, 2>;
    untouched[i & 1] = i;
    cells[i * 2 + 1].z ^= classify(untouched[1]);
  }
  while pair.x > 1 { halve(&pair); }
  loop {
    let stride = classify(pair.y) + 1;
    continuing { pair.y += stride; break if pair.y > 99; }
  }
  switch pair.y { case 100, 101 { halve(&pair); } case 102 {} default { cells[1].w = pair.x; } }
  cells[id.x].w = pair.y;
}
