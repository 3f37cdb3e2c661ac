import { d } from 'typegpu';

export const glaze = d.vec3f(0.85, 0.3, 0.12);
export const sky = d.vec3f(0.25, 0.32, 0.45);
