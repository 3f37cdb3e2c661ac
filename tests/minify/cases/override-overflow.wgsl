// Arithmetic that is checked once all its operands are known early, as they are after folding. What the author wrote as
// an override-expression stays one.
// options: { "constants": { "big": 3e38, "places": 31, "count": 2 }, "stays": ["(count*3)<<count"] }
@group(0) @binding(0) var<storage, read_write> io: array<i32, 16>;
override big: f32;
override places: u32;
override count: u32;
var<workgroup> tile: array<i32, count>;

fn tileAt(position: i32) -> i32 { return tile[position]; }

@compute @workgroup_size(1)
fn main() {
  var scaled = big;
  var mask = 0xffffffffu;
  io[0] = i32(mask << places);
  io[1] = i32((count * 3) << count);
  if io[15] < 0 {
    io[2] = i32(scaled * 10 + sqrt(-scaled)) + tileAt(4);
    let isLarge = big > 1 && count > 1;
    io[3] = i32(select(1, 3e38f, isLarge) * 10);
  }
}
