// Stands for any TypeScript file of the reader's that a page names.
import { d } from 'typegpu';
import { renderFn } from 'tercet';

export let time = 0;

const Boid = d.struct({ position: d.vec2f, heading: d.vec2f });

export const lit = renderFn({ position: d.vec2f, heading: d.vec2f })((v) => {
  'use gpu';
  const boid = Boid({ position: v.position, heading: v.heading });
  return { $position: d.vec4f(boid.position + boid.heading * time, 0, 1), color: d.vec4f(1) };
});
