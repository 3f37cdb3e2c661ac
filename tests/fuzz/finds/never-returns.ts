// No return is reached, so there is none to infer the outputs from.
import { d } from 'typegpu';
import { renderFn } from 'tercet';

export const stuck = renderFn({ position: d.vec3f })(() => {
  'use gpu';
  for (let i = 1; 1; i++) {
    if (255) continue;
    return { $position: d.vec4f() };
  }
});
