// $position needs neither an argument that only dead code reads, nor a condition whose arms agree about it.
import { d, std } from 'typegpu';
import { renderFn } from 'tercet';

export let viewProj = d.mat4x4f.identity();

function lift(height: number, wave: number) {
  'use gpu';
  const _unused = wave * 2;
  return height * 0.1;
}

function finish(clip: d.v4f, wave: number) {
  'use gpu';
  if (wave > 0.5) return { $position: clip, color: d.vec4f(wave, 0, 0, 1) };
  return { $position: clip, color: d.vec4f(0, wave, 0, 1) };
}

export const waves = renderFn({ position: d.vec3f })((v) => {
  'use gpu';
  const wave = std.sin(v.position.x * 3 + v.position.y); // @fragment
  return finish(viewProj * d.vec4f(v.position + lift(v.position.y, wave), 1), wave);
});
