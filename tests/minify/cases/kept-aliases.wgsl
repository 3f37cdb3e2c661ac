// An alias is a definition too.
// options: { "keep": ["Colour", "Segments"], "stays": ["alias Colour=vec4f;", "Segments"] }
@group(0) @binding(0) var<storage, read_write> io: array<i32, 4>;
struct Interval { low: i32, high: i32 }
alias Colour = vec4f;
alias Segments = array<Interval, 2>;

@compute @workgroup_size(1)
fn main() {
  io[0] = Segments(Interval(5, io[3]), Interval())[io[0] - 1].high + i32(Colour(2).x);
}
