// An island with a lighthouse, ray marched: terrain, sea, sky, clouds and a few buildings, with gulls, sparks from a
// camp fire and a chain of post effects.
import { tgpu } from 'typegpu';
import { gullFragment, gullVertex } from './gulls.ts';
import { moveSparks, sparkFragment, sparkVertex } from './sparks.ts';
import { blurBloom, finishFragment, measureExposure } from './post.ts';
import { sceneFragment, screenVertex } from './render.ts';

export const scene = tgpu.resolve([screenVertex, sceneFragment]);
export const gulls = tgpu.resolve([gullVertex, gullFragment]);
export const sparkMotion = tgpu.resolve([moveSparks]);
export const sparks = tgpu.resolve([sparkVertex, sparkFragment]);
export const exposure = tgpu.resolve([measureExposure]);
export const bloom = tgpu.resolve([blurBloom]);
export const finish = tgpu.resolve([screenVertex, finishFragment]);
