// Closures, functions as arguments, `map`, `reduce` and destructuring all
// mean what they mean in JavaScript. None of them is left in the shader.
import { d, std } from 'typegpu';
import { renderFn } from 'tercet';

export let time = 0;
export let resolution = d.vec2f(1);
export let blend = 0.3; // 0.01 to 1
export let rings = 40; // 0 to 100

const circle = (centre: d.v2f, radius: number) => {
  'use gpu';
  return (point: d.v2f) => std.distance(point, centre) - radius;
};

const melt = (a: number, b: number) => {
  'use gpu';
  const overlap = Math.max(blend - Math.abs(a - b), 0);
  return Math.min(a, b) - overlap ** 2 / (4 * blend);
};

const BLOBS = [
  { radius: 0.35, pace: 0.5 },
  { radius: 0.25, pace: -0.8 },
  { radius: 0.15, pace: 1.3 },
];

export const closures = renderFn({ uv: d.vec2f })((v) => {
  'use gpu';
  const corner = v.uv * 2 - 1;
  const point = (corner * resolution) / resolution.y;

  const distance = BLOBS.map(({ radius, pace }, i) => {
    const angle = time * pace + 2 * i;
    const centre = d.vec2f(Math.cos(angle) * 0.7, Math.sin(2 * angle) * 0.4);
    return circle(centre, radius)(point);
  }).reduce(melt);

  const paint = distance < 0 ? d.vec3f(1, 0.6, 0.25) : d.vec3f(0.2, 0.3, 0.6);
  const ripple = 0.85 + 0.15 * Math.cos(distance * rings);
  const rim = std.smoothstep(0.02, 0, Math.abs(distance));
  const color = paint * ripple * Math.exp(-Math.abs(distance)) + rim;
  return { $position: d.vec4f(corner, 0, 1), color: d.vec4f(color, 1) };
});
