// A stage under four moving spotlights, written as one would first write it: each lamp's place, aim, cone and colour
// come from the few numbers that a lighting desk sets.
import { d, std } from 'typegpu';
import { renderFn, vertex } from 'tercet';

export let camera = { view: d.mat4x4f(), projection: d.mat4x4f() };
export let model = d.mat4x4f();
export let material = { albedo: d.vec3f(), smoothness: d.f32(0) };
export let time = d.f32(0);
export let stops = d.f32(0);
export let lamps = [0, 1, 2, 3].map(() => ({ orbit: d.vec3f(), cone: d.vec2f(), kelvin: d.f32(0), lumens: d.f32(0) }));

/** Planck's law at three wavelengths, with the brightest as 1. */
function glow(kelvin: number) {
  'use gpu';
  const micrometres = d.vec3f(0.61, 0.55, 0.465);
  const radiance = 1 / (std.pow(micrometres, d.vec3f(5)) * (std.exp(14388 / (micrometres * kelvin)) - 1));
  return radiance / std.max(radiance.x, std.max(radiance.y, radiance.z));
}

function shade(point: d.v3f, bent: d.v3f) {
  'use gpu';
  const normal = std.normalize(bent);
  const toEye = std.normalize(point * -1);
  const shininess = std.exp2(10 * material.smoothness + 1);
  let sum = material.albedo * 0.02;
  for (const lamp of lamps) {
    const angle = lamp.orbit.z + time * 0.3;
    const place = d.vec3f(std.cos(angle) * lamp.orbit.x, std.sin(angle) * lamp.orbit.x, lamp.orbit.y);
    const aim = std.normalize((camera.view * d.vec4f(place, 0)).xyz);
    const edges = std.cos(std.radians(lamp.cone));
    const intensity = glow(lamp.kelvin) * (lamp.lumens / (2 * Math.PI * (1 - edges.y)));

    const offset = (camera.view * d.vec4f(place, 1)).xyz - point;
    const toLamp = std.normalize(offset);
    const spot = std.saturate((std.dot(toLamp, aim) - edges.y) / (edges.x - edges.y));
    const highlight = std.pow(std.max(std.dot(normal, std.normalize(toLamp + toEye)), 0.001), shininess);
    const reflected = material.albedo / Math.PI + highlight * ((shininess + 8) * 0.0016);
    sum += reflected * intensity * ((spot * std.max(std.dot(normal, toLamp), 0)) / std.dot(offset, offset));
  }
  const exposed = sum * std.exp2(stops);
  return d.vec4f(std.sqrt(exposed / (exposed + 1)), 1);
}

const mesh = renderFn({ position: d.vec3f, normal: d.vec3f });

export const lit = mesh((v) => {
  'use gpu';
  const modelView = camera.view * model;
  const point = modelView * d.vec4f(v.position, 1);
  return { $position: camera.projection * point, color: shade(point.xyz, (modelView * d.vec4f(v.normal, 0)).xyz) };
});

/** The usual split, for `--place off`: place and normal for each vertex, all lighting for each fragment. */
export const byHand = mesh((v) => {
  'use gpu';
  const point = camera.view * (model * d.vec4f(v.position, 1));
  const normal = vertex((camera.view * (model * d.vec4f(v.normal, 0))).xyz);
  return { $position: camera.projection * point, color: shade(vertex(point.xyz), normal) };
});
