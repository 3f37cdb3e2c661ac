// Phong shading under one lamp. The products of lamp and material colours are computed once a draw.
import { d, std } from 'typegpu';
import { renderFn } from 'tercet';

export let camera = { viewProj: d.mat4x4f.identity(), position: d.vec3f() };
export let model = d.mat4x4f.identity();
export let lamp = { position: d.vec3f(), color: d.vec3f(1), ambient: d.vec3f() };
export let material = { color: d.vec3f(1), gloss: 0.5, smoothness: 0.5 };

export const phong = renderFn({ position: d.vec3f, normal: d.vec3f })((v) => {
  'use gpu';
  const world = model * d.vec4f(v.position, 1); // @vertex
  const normal = std.normalize((model * d.vec4f(v.normal, 0)).xyz); // @fragment
  const fromLamp = std.normalize(world.xyz - lamp.position); // @fragment
  const toEye = std.normalize(camera.position - world.xyz); // @fragment

  const shininess = std.exp2(10 * material.smoothness + 1); // @cpu
  const ambient = material.color * lamp.ambient; // @cpu
  const diffuse = material.color * lamp.color * std.max(-std.dot(normal, fromLamp), 0); // @fragment
  const highlight = std.pow(std.max(std.dot(std.reflect(fromLamp, normal), toEye), 0.0001), shininess);
  const specular = lamp.color * material.gloss * highlight; // @fragment
  return { $position: camera.viewProj * world, color: d.vec4f(ambient + diffuse + specular, 1) };
});
