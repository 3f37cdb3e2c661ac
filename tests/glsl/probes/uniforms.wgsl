// std140 agrees with the first two of these, and not with the others.
struct Lamp { place: vec3u, power: u32, turn: mat3x3f }
struct Agreeing { count: u32, lamps: array<Lamp, 3>, last: vec2i }
struct Tight { flat: mat2x2f, after: u32, wide: mat4x2f }
struct Padded { @size(24) first: u32, @align(32) second: vec2i, @align(16) tights: array<Tight, 2> }
@group(0) @binding(3) var<uniform> agreeing: Agreeing;
@group(0) @binding(1) var<uniform> whole: Lamp;
@group(1) @binding(0) var<uniform> padded: Padded;
@group(0) @binding(2) var<uniform> bare: mat3x2f;

fn power(lamp: Lamp) -> u32 { return lamp.power + lamp.place.z; }
fn after(tight: ptr<uniform, Tight>) -> u32 { return (*tight).after; }

fn probe(i: u32) -> vec4u {
  let copy = padded;
  return vec4u(
    power(agreeing.lamps[i % 3]) + u32(agreeing.last.y) * 1000 + power(whole) * 100000,
    bitcast<u32>(agreeing.lamps[i % 2].turn[i % 3].y) + bitcast<u32>(bare[i % 3][i % 2]) * 1000,
    bitcast<u32>(padded.tights[i % 2].wide[i % 4].y) + after(&padded.tights[1 - i % 2]) * 1000,
    copy.first + u32(copy.second[i % 2]) * 100 + bitcast<u32>(copy.tights[i % 2].flat[1].x) * 10000);
}
