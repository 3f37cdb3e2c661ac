// A literal holds the objects that it is given. While nothing writes them, it is just a value.
import { d, std, tgpu } from 'typegpu';

const Camera = d.struct({ eye: d.vec3f, forward: d.vec3f });
const io = tgpu.bindGroupLayout({
  camera: { uniform: Camera },
  points: { storage: d.arrayOf(d.vec3f), access: 'mutable' },
});

const along = (ray: { origin: d.v3f; direction: d.v3f }, distance: number) => {
  'use gpu';
  return ray.origin + ray.direction * distance;
};

export const main = tgpu.computeFn({ workgroupSize: [1], in: { id: d.builtin.globalInvocationId } })(({ id }) => {
  'use gpu';
  const direction = std.normalize(io.$.camera.forward + d.vec3f(id));
  const ray = { origin: io.$.camera.eye, direction };
  const ends = [io.$.points[0], io.$.points[1]];
  io.$.points[2] = along(ray, 2) + ends[id.x];
});
