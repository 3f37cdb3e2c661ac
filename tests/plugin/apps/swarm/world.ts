import { d, tgpu } from 'typegpu';

export const MOTE_COUNT = 24;

export const MoteRecord = d.struct({ position: d.vec2f, velocity: d.vec2f });
export const MoteArray = d.arrayOf(MoteRecord, MOTE_COUNT);
export const WeatherRecord = d.struct({ wind: d.vec2f, step: d.f32 });

export const stepLayout = tgpu.bindGroupLayout({
  before: { storage: MoteArray },
  after: { storage: MoteArray, access: 'mutable' },
});
