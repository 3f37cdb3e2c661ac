// Gulls that circle the lighthouse: an instanced mesh whose wings bend in the vertex shader.
import { d, std, tgpu } from 'typegpu';
import { reflectance } from './lighting.ts';
import { ramp, rotate, TAU, turnAboutY } from './math.ts';
import { hash2, slopedNoise } from './noise.ts';
import { addFog, airColor, cloudShadow, sunlight } from './sky.ts';
import { YARD } from './terrain.ts';
import { Ray, Surface, world } from './world.ts';

const SHOULDER = 0.08;
const WRIST = 0.35;

const Flight = d.struct({ position: d.vec3f, heading: d.f32, bank: d.f32, stroke: d.f32 });
const Point = d.struct({ position: d.vec3f, normal: d.vec3f });

/** Where one gull is now. It beats its wings only while it climbs. */
const flightOf = tgpu.fn([d.u32], Flight)((gull) => {
  'use gpu';
  const time = world.$.frame.time;
  const temper = hash2(d.vec2f(d.f32(gull), 7));
  const radius = std.mix(10, 28, temper);
  const angle = temper * TAU * 9 + (time * 7) / radius;
  const thermal = slopedNoise(d.vec2f(time * 0.15, d.f32(gull)));
  const circle = rotate(d.vec2f(radius, 0), angle);
  const effort = ramp(-0.1, 0.4, thermal.y);
  return Flight({
    position: YARD + d.vec3f(circle.x, 14 + thermal.x * 12, circle.y),
    heading: angle,
    bank: std.atan(5 / radius),
    stroke: std.mix(0.12, std.sin(time * 9 + temper * 40) * 0.6, effort),
  });
});

/** Turns a point about an axis that runs along the body, `reach` to its side. */
const hinge = tgpu.fn([Point, d.f32, d.f32], Point)((point, reach, angle) => {
  'use gpu';
  const pivot = d.vec2f(reach, 0);
  return Point({
    position: d.vec3f(rotate(point.position.xy - pivot, angle) + pivot, point.position.z),
    normal: d.vec3f(rotate(point.normal.xy, angle), point.normal.z),
  });
});

const pose = tgpu.fn([Point, Flight], Point)((rest, flight) => {
  'use gpu';
  const side = std.sign(rest.position.x);
  const span = std.abs(rest.position.x);
  let point = hinge(rest, side * WRIST, side * (flight.stroke - 0.4) * 0.7 * ramp(WRIST - 0.05, WRIST + 0.05, span));
  point = hinge(point, side * SHOULDER, side * flight.stroke * ramp(0, SHOULDER * 2, span));
  point = hinge(point, 0, flight.bank);
  return Point({
    position: turnAboutY(point.position, flight.heading) + flight.position,
    normal: turnAboutY(point.normal, flight.heading),
  });
});

const GullVaryings = { place: d.vec3f, normal: d.vec3f, rest: d.vec3f, sun: d.vec3f, ambient: d.vec3f };

export const gullVertex = tgpu.vertexFn({
  in: { rest: d.vec3f, normal: d.vec3f, gull: d.builtin.instanceIndex },
  out: { position: d.builtin.position, ...GullVaryings },
})(({ rest, normal, gull }) => {
  'use gpu';
  const flight = flightOf(gull);
  const point = pose(Point({ position: rest, normal }), flight);
  return {
    position: world.$.camera.viewProjection * d.vec4f(point.position, 1),
    place: point.position,
    normal: point.normal,
    rest,
    sun: sunlight() * cloudShadow(flight.position),
    ambient: airColor(d.vec3f(0, 1, 0)),
  };
});

/** White below, grey on top of the wings, with black tips and a yellow bill. */
function plumage(rest: d.v3f, isTop: boolean) {
  'use gpu';
  const span = std.abs(rest.x);
  const wing = std.select(d.vec3f(0.8), d.vec3f(0.38, 0.42, 0.46), isTop);
  const feathers = std.mix(std.mix(d.vec3f(0.85), wing, ramp(0.06, 0.12, span)), d.vec3f(0.03), ramp(0.55, 0.6, span));
  return std.mix(feathers, d.vec3f(0.8, 0.55, 0.05), std.step(0.24, rest.z));
}

export const gullFragment = tgpu.fragmentFn({
  in: { ...GullVaryings, isTop: d.builtin.frontFacing },
  out: d.vec4f,
})((gull) => {
  'use gpu';
  const offset = gull.place - world.$.camera.position;
  const ray = Ray({ origin: world.$.camera.position, direction: std.normalize(offset) });
  const surface = Surface({
    position: gull.place,
    normal: std.normalize(gull.normal) * std.select(d.f32(-1), d.f32(1), gull.isTop),
    albedo: plumage(gull.rest, gull.isTop),
    emission: d.vec3f(),
    roughness: 0.7,
    metalness: 0,
    occlusion: 1,
  });
  const sun = world.$.weather.sunDirection;
  const throughWing = surface.albedo * (0.1 * std.saturate(-std.dot(surface.normal, sun)));
  const light = (reflectance(surface, ray.direction * -1, sun) + throughWing) * gull.sun + surface.albedo * gull.ambient;
  return d.vec4f(addFog(light, ray, std.length(offset)), std.length(offset));
});
