// A square that fills the picture. Change anything, and type `std.` to see
// the functions. Each exported `let` that the shader reads gets a slider.
import { d, std } from 'typegpu';
import { renderFn } from 'tercet';

// The page sets these. `mouse` goes from 0 to 1, as `uv` does.
export let time = 0;
export let resolution = d.vec2f(1);
export let mouse = d.vec2f(0.5);

export let ripples = 18; // 0 to 60
export let color = d.vec3f(0.55, 0.35, 1);

export const start = renderFn({ position: d.vec2f, uv: d.vec2f })((v) => {
  'use gpu';
  const aspect = resolution / resolution.y;
  const offset = (v.uv - mouse) * aspect;
  const away = std.length(offset);
  const wave = 0.6 + 0.4 * std.cos(away * ripples - time * 2);
  const glow = color * wave * (0.25 / (away + 0.1));
  return { $position: d.vec4f(v.position, 0, 1), color: d.vec4f(glow, 1) };
});
