// Sparks that rise from the camp fire, cool down and are born again.
import { d, std, tgpu } from 'typegpu';
import { FIRE } from './buildings.ts';
import { ramp, square } from './math.ts';
import { curl, random, randomInDisc, seedRandom } from './noise.ts';
import { YARD } from './terrain.ts';
import { world } from './world.ts';

const Spark = d.struct({ position: d.vec3f, age: d.f32, velocity: d.vec3f, lifetime: d.f32 });

const moving = tgpu.bindGroupLayout({ sparks: { storage: d.arrayOf(Spark), access: 'mutable' } });
const drawn = tgpu.bindGroupLayout({ sparks: { storage: d.arrayOf(Spark) } });

function newSpark() {
  'use gpu';
  const spot = randomInDisc() * 0.3;
  return Spark({
    position: YARD + FIRE + d.vec3f(spot.x, 0.3, spot.y),
    age: 0,
    velocity: d.vec3f(spot.x * 2, 1.5 + random() * 2, spot.y * 2),
    lifetime: 1 + 3 * square(random()),
  });
}

const coolness = tgpu.fn([Spark], d.f32)((spark) => {
  'use gpu';
  return ramp(0, spark.lifetime, spark.age);
});

export const moveSparks = tgpu.computeFn({
  in: { id: d.builtin.globalInvocationId },
  workgroupSize: [64],
})(({ id }) => {
  'use gpu';
  if (id.x >= moving.$.sparks.length) {
    return;
  }
  const step = world.$.frame.deltaTime;
  const spark = moving.$.sparks[id.x];
  spark.age += step;
  if (spark.age >= spark.lifetime) {
    seedRandom(id.x, world.$.frame.index);
    moving.$.sparks[id.x] = newSpark();
    return;
  }
  const wind = world.$.weather.wind;
  const air = d.vec3f(wind.x, 0, wind.y) * 0.2 + curl(spark.position * 1.5 - world.$.frame.time) * 2;
  const lift = std.mix(2.5, -1.5, coolness(spark));
  spark.velocity += ((air - spark.velocity) * 1.2 + d.vec3f(0, lift, 0)) * step;
  spark.position += spark.velocity * step;
  if (spark.position.y < YARD.y) {
    spark.position.y = YARD.y;
    spark.velocity *= d.vec3f(0.5, -0.3, 0.5);
  }
});

export const sparkVertex = tgpu.vertexFn({
  in: { corner: d.builtin.vertexIndex, instance: d.builtin.instanceIndex },
  out: { position: d.builtin.position, local: d.vec2f, glow: d.vec3f },
})(({ corner, instance }) => {
  'use gpu';
  const spark = drawn.$.sparks[instance];
  const camera = world.$.camera;
  const local = d.vec2f(d.f32(corner & 1), d.f32(corner >>> 1)) * 2 - 1;
  const across = std.normalize(std.cross(spark.velocity, camera.position - spark.position));
  const streak = spark.velocity * 0.02 + std.normalize(spark.velocity) * 0.01;
  const position = spark.position + across * (local.x * 0.01) + streak * local.y;
  const heat = 1 - coolness(spark);
  return {
    position: camera.viewProjection * d.vec4f(position, 1),
    local,
    glow: d.vec3f(30, 12, 3) * std.pow(d.vec3f(heat), d.vec3f(1, 2.2, 5)),
  };
});

export const sparkFragment = tgpu.fragmentFn({ in: { local: d.vec2f, glow: d.vec3f }, out: d.vec4f })((spark) => {
  'use gpu';
  const core = 1 - std.dot(spark.local, spark.local);
  if (core <= 0) {
    std.discard();
  }
  return d.vec4f(spark.glow * square(core), 0);
});
