// y grows downwards, depth runs from 0 to 1, and a discarded pixel still helps its neighbours.
fn probe(i: u32) -> vec4f {
  let slope = pixel.x * 2 + pixel.y * 5;
  if i % 5 == 0 { discard; }
  return vec4f(dpdx(slope) + dpdxFine(slope) * 10 + pixel.z, dpdy(slope) + dpdyCoarse(vec2f(slope)).y * 10, fwidthFine(slope), pixel.y);
}
