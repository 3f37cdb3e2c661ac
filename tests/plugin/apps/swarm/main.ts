// Every pipeline is compiled: two that a class makes, with a slot, a library and a function in WGSL.
import { d, tgpu } from 'typegpu';
import { Swarm } from './swarm.ts';

export async function run(input: { count: number; strength: number }) {
  const root = await tgpu.init();
  const swarm = new Swarm(root, d.vec2f(input.strength, 0));
  for (let i = 0; i < input.count; i++) swarm.advance();
  const motes = await swarm.read();
  root.destroy();
  return motes.flatMap(({ position, velocity }) => [...position, ...velocity]);
}
