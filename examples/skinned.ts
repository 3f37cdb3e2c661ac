// Skinning with an ordinary array of bones. `vertex(…)` keeps the blended matrix from having to cross.
import { d, std } from 'typegpu';
import { renderFn, vertex } from 'tercet';

export let viewProj = d.mat4x4f.identity();
export let bones = [0, 1, 2, 3].map(() => d.mat4x4f.identity());
export let sky = { above: d.vec3f(1), below: d.vec3f() };
export let albedo = d.vec3f(1);

export const skinned = renderFn({ position: d.vec3f, normal: d.vec3f, joints: d.vec4u, weights: d.vec4f })((v) => {
  'use gpu';
  let skin = bones[v.joints.x] * v.weights.x; // @vertex
  for (let i = 1; i < 4; i++) skin = skin + bones[v.joints[i]] * v.weights[i];
  const normal = std.normalize(vertex((skin * d.vec4f(v.normal, 0)).xyz)); // @fragment
  const color = std.mix(sky.below * albedo, sky.above * albedo, normal.y * 0.5 + 0.5); // @fragment
  return { $position: viewProj * (skin * d.vec4f(v.position, 1)), color: d.vec4f(color, 1) };
});
