// Vectors and objects are references here, as they are in JavaScript:
// a second name is the same object, and a write shows through both.
import { d, std } from 'typegpu';
import { renderFn } from 'tercet';

export let time = 0;
export let viewProj = d.mat4x4f.identity();
export let model = d.mat4x4f.identity();
export let stripes = 24; // 1 to 60
export let boost = 0.6;

function brighten(paint: d.v3f, amount: number) {
  'use gpu';
  paint.y += amount; // writes the caller's vector
}

const Vertex = { position: d.vec3f, normal: d.vec3f, uv: d.vec2f };

export const aliases = renderFn(Vertex)((v) => {
  'use gpu';
  const warm = d.vec3f(1, 0.25, 0.3);
  const cool = d.vec3f(0.15, 0.25, 0.9);
  const wave = std.sin((v.uv.x * stripes / 8 + v.uv.y) * 2 * Math.PI + time);

  // This is `warm` or `cool` itself. Add `.copy()`, and the stripes vanish.
  const chosen = wave > 0 ? warm : cool;
  brighten(chosen, boost);

  const normal = std.normalize((model * d.vec4f(v.normal, 0)).xyz);
  const paint = std.mix(cool, warm, std.smoothstep(-0.6, 0.6, v.position.y));
  return {
    $position: viewProj * model * d.vec4f(v.position, 1),
    color: d.vec4f(paint * (0.3 + 0.7 * std.abs(normal.z)), 1),
  };
});
