// outcomes: compiled, compiled
// gone: cornerVarying
import { d, tgpu } from 'typegpu';
import { pixels } from './lib/harness.ts';

const Corner = d.struct({ unread: d.f32, place: d.vec2f, weight: d.f32 });
const cornerLayout = tgpu.vertexLayout(d.arrayOf(Corner));
const format = 'rgba32float';

const vertex = tgpu.vertexFn({
  in: { place: d.vec2f, weight: d.location(3, d.f32) },
  out: { position: d.builtin.position, cornerVarying: d.f32 },
})(({ place, weight }) => ({ position: d.vec4f(place, 0, 1), cornerVarying: weight }));

const fragment = tgpu.fragmentFn({ in: { cornerVarying: d.f32 }, out: { near: d.vec4f, far: d.vec4f } })(
  ({ cornerVarying }) => ({ near: d.vec4f(cornerVarying), far: d.vec4f(cornerVarying + 1) }),
);

export async function run(root) {
  const places = [d.vec2f(-1, -1), d.vec2f(3, -1), d.vec2f(-1, 3)];
  const corners = root.createBuffer(d.arrayOf(Corner, 3), places.map((place) => ({ unread: 0, place, weight: 6 }))).$usage('vertex');
  const tint = root.createUniform(d.vec4f, d.vec4f(1, 2, 3, 4));
  const both = root.createRenderPipeline({ vertex, fragment, attribs: cornerLayout.attrib, targets: { near: { format }, far: { format } } });
  const plain = root.createRenderPipeline({
    attribs: cornerLayout.attrib,
    vertex: ({ weight, place }) => { 'use gpu'; return { $position: d.vec4f(place, 0, 1), weight }; },
    fragment: ({ weight }) => { 'use gpu'; return tint.$.mul(weight); },
    targets: { format },
  });
  return pixels(root, 3, (near, far, lone) => {
    both.with(cornerLayout, corners).withColorAttachment({ near, far }).draw(3);
    plain.with(cornerLayout, corners).withColorAttachment(lone).draw(3);
  });
}
