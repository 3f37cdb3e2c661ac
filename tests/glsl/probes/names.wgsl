// Names that GLSL keeps for itself.
struct vec4x { float: u32, length: u32, gl_Position: u32, a__b: u32 }
struct sampler2D { input: vec4x }
var<private> tc_flipY = 5u;
var<private> main: array<vec4x, 40>;
const texture = array(3u, 1u, 4u, 1u);
fn inverse(uint: u32) -> u32 { return ~uint; }
fn lessThan(a: ptr<function, sampler2D>, out: ptr<private, u32>) { (*a).input.length += *out; *out += 1; }

fn probe(i: u32) -> vec4u {
  let dFdx = inverse(i);
  var ivec2 = sampler2D(vec4x(i, dFdx, texture[i % 4], 2));
  lessThan(&ivec2, &tc_flipY);
  main[i % 40] = ivec2.input;
  var größe: array<vec4u, 9>;
  größe[i % 9].y = main[i % 7].float;
  return vec4u(ivec2.input.length, tc_flipY + ivec2.input.gl_Position, größe[2].y, main[i % 40].a__b);
}
