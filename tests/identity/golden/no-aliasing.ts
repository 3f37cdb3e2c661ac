// Ordinary code: a `var` only for what is written, and no copy, flag or branch that the source does not have.
import { d, std, tgpu } from 'typegpu';

const Particle = d.struct({ position: d.vec3f, velocity: d.vec3f, age: d.f32 });
const io = tgpu.bindGroupLayout({
  gravity: { uniform: d.vec3f },
  particles: { storage: d.arrayOf(Particle), access: 'mutable' },
});

const bounce = (velocity: d.v3f, normal: d.v3f) => {
  'use gpu';
  const turned = std.reflect(velocity, normal);
  turned.y *= 0.9;
  return turned;
};

export const main = tgpu.computeFn({ workgroupSize: [64], in: { id: d.builtin.globalInvocationId } })(({ id }) => {
  'use gpu';
  const particle = io.$.particles[id.x];
  const up = d.vec3f(0, 1, 0);
  let velocity = particle.velocity + io.$.gravity;
  if (particle.position.y < 0) {
    velocity = bounce(velocity, up);
  }
  particle.velocity = velocity;
  particle.position += velocity;
  particle.age += 1;
  io.$.particles[id.x] = particle;
});
