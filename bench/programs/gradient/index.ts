// The smallest useful program: one triangle with a colour at each corner.
import { d, std, tgpu } from 'typegpu';

const corners = tgpu.const(d.arrayOf(d.vec2f, 3), [d.vec2f(0, 0.7), d.vec2f(-0.7, -0.6), d.vec2f(0.7, -0.6)]);
const tints = tgpu.const(d.arrayOf(d.vec3f, 3), [d.vec3f(1, 0.4, 0.1), d.vec3f(0.1, 0.8, 0.5), d.vec3f(0.2, 0.3, 1)]);

const vertex = tgpu.vertexFn({
  in: { index: d.builtin.vertexIndex },
  out: { position: d.builtin.position, tint: d.vec3f },
})(({ index }) => {
  'use gpu';
  return { position: d.vec4f(corners.$[index], 0, 1), tint: tints.$[index] };
});

const fragment = tgpu.fragmentFn({ in: { tint: d.vec3f }, out: d.vec4f })(({ tint }) => {
  'use gpu';
  return d.vec4f(std.pow(tint, d.vec3f(1 / 2.2)), 1);
});

export const gradient = tgpu.resolve([vertex, fragment]);
