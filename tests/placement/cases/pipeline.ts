// An ordinary pair: its affine work rises, the varying that nobody reads goes, and the qualifiers are respected.
// varyingSlots <= 2
// keeps shade
import tgpu, { d, std } from 'typegpu';
import { cpu } from 'tercet';

const layout = tgpu.bindGroupLayout({ settings: { uniform: d.vec4f } });
export let viewProj = d.mat4x4f.identity();

const project = tgpu.vertexFn({
  in: { position: d.vec3f, normal: d.vec3f, color: d.vec4f },
  out: { clip: d.builtin.position, normal: d.vec3f, color: d.vec4f, screen: d.interpolate('linear', d.vec3f) },
})((v) => ({ clip: cpu(viewProj) * d.vec4f(v.position, 1), normal: v.normal, color: v.color, screen: v.position }));

function shade(x: number) {
  'use gpu';
  return x * x;
}

const paint = tgpu.fragmentFn({ in: { normal: d.vec3f, screen: d.interpolate('linear', d.vec3f) }, out: d.vec4f })((v) => {
  const turned = std.cross(v.normal, layout.$.settings.xyz); // @vertex
  const height = std.dot(v.screen, layout.$.settings.wzy); // @vertex
  const mixed = turned.x + height; // @fragment
  return d.vec4f(std.normalize(turned), shade(mixed));
});

const root = await tgpu.init();
const attribs = {
  position: tgpu.vertexLayout(d.disarrayOf(d.float32x3)).attrib,
  normal: tgpu.vertexLayout(d.disarrayOf(d.float32x3)).attrib,
  color: tgpu.vertexLayout(d.disarrayOf(d.float32x4)).attrib,
};
export const pair = root.createRenderPipeline({ attribs, vertex: project, fragment: paint, targets: { format: 'rgba32float' } });
