// A pin that fails only because an earlier one does is not reported.
import { d } from 'typegpu';
import { cpu, renderFn } from 'tercet';

export const numbered = renderFn({ position: d.vec3f })((v) => {
  'use gpu';
  const number = cpu(d.f32(v.$instanceIndex)); // @error
  const next = cpu(number + 1);
  return { $position: d.vec4f(v.position, 1), color: d.vec4f(next) };
});
