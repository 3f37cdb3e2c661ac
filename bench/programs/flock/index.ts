// A school of fish: a compute shader steers them, and a render pipeline draws each as a dart.
import { d, std, tgpu } from 'typegpu';

const Fish = d.struct({ position: d.vec2f, velocity: d.vec2f, fear: d.f32, size: d.f32 });
const Rules = d.struct({
  predator: d.vec2f,
  sight: d.f32,
  personalSpace: d.f32,
  cohesion: d.f32,
  alignment: d.f32,
  separation: d.f32,
  topSpeed: d.f32,
  step: d.f32,
});
const Neighbours = d.struct({ centre: d.vec2f, heading: d.vec2f, crowding: d.vec2f, count: d.f32 });

const school = tgpu.bindGroupLayout({
  rules: { uniform: Rules },
  before: { storage: d.arrayOf(Fish) },
  after: { storage: d.arrayOf(Fish), access: 'mutable' },
});
const view = tgpu.bindGroupLayout({ fish: { storage: d.arrayOf(Fish) } });

/** The shortest way from one point to another, in a world whose edges meet. */
function wrappedOffset(from: d.v2f, to: d.v2f) {
  'use gpu';
  const offset = to - from;
  return offset - std.round(offset * 0.5) * 2;
}

function lookAround(index: number) {
  'use gpu';
  const me = school.$.before[index];
  const seen = Neighbours();
  for (let other = d.u32(0); other < school.$.before.length; other++) {
    const offset = wrappedOffset(me.position, school.$.before[other].position);
    const distance = std.length(offset);
    if (other === index || distance > school.$.rules.sight) {
      continue;
    }
    seen.centre += offset;
    seen.heading += school.$.before[other].velocity;
    seen.count += 1;
    if (distance < school.$.rules.personalSpace) {
      seen.crowding -= offset / std.max(distance * distance, 0.0001);
    }
  }
  return seen;
}

function limit(velocity: d.v2f, most: number) {
  'use gpu';
  const speed = std.length(velocity);
  return velocity * (std.clamp(speed, most * 0.25, most) / std.max(speed, 0.0001));
}

const steer = tgpu.computeFn({ in: { id: d.builtin.globalInvocationId }, workgroupSize: [64] })(({ id }) => {
  'use gpu';
  if (id.x >= school.$.before.length) {
    return;
  }
  const rules = school.$.rules;
  const fish = Fish(school.$.before[id.x]);
  const seen = lookAround(id.x);
  let force = seen.crowding * rules.separation;
  if (seen.count > 0) {
    force += (seen.centre / seen.count) * rules.cohesion;
    force += (seen.heading / seen.count - fish.velocity) * rules.alignment;
  }
  const threat = wrappedOffset(rules.predator, fish.position);
  fish.fear = std.max(fish.fear - rules.step, 1 - std.smoothstep(0.1, 0.4, std.length(threat)));
  force += std.normalize(threat) * fish.fear;
  fish.velocity = limit(fish.velocity + force * rules.step, rules.topSpeed * (1 + fish.fear));
  fish.position = wrappedOffset(d.vec2f(), fish.position + fish.velocity * rules.step);
  school.$.after[id.x] = Fish(fish);
});

const dart = tgpu.const(d.arrayOf(d.vec2f, 3), [d.vec2f(1, 0), d.vec2f(-0.6, 0.4), d.vec2f(-0.6, -0.4)]);

const vertex = tgpu.vertexFn({
  in: { corner: d.builtin.vertexIndex, instance: d.builtin.instanceIndex },
  out: { position: d.builtin.position, along: d.f32, fear: d.f32 },
})(({ corner, instance }) => {
  'use gpu';
  const fish = view.$.fish[instance];
  const forward = std.normalize(fish.velocity);
  const sideways = d.vec2f(-forward.y, forward.x);
  const local = dart.$[corner];
  const position = fish.position + (forward * local.x + sideways * local.y) * fish.size;
  return { position: d.vec4f(position, 0, 1), along: local.x, fear: fish.fear };
});

const fragment = tgpu.fragmentFn({ in: { along: d.f32, fear: d.f32 }, out: d.vec4f })(({ along, fear }) => {
  'use gpu';
  const body = std.mix(d.vec3f(0.3, 0.6, 0.9), d.vec3f(1, 0.45, 0.2), fear);
  return d.vec4f(body * (0.75 + 0.25 * along), 1);
});

export const steering = tgpu.resolve([steer]);
export const drawing = tgpu.resolve([vertex, fragment]);
