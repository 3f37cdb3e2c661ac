import { randf } from '@typegpu/noise';
import { d, tgpu, type TgpuRoot } from 'typegpu';
import { limitedSpeed, pullOfOthers, stiffnessSlot } from './forces.ts';
import { MOTE_COUNT, MoteArray, MoteRecord, stepLayout, WeatherRecord } from './world.ts';

export class Swarm {
  #buffers;
  #groups;
  #pipeline;
  #turn = 0;

  constructor(root: TgpuRoot, wind: d.v2f) {
    const firstMotes = root.createMutable(MoteArray);
    this.#buffers = [firstMotes.buffer, root.createBuffer(MoteArray).$usage('storage')];
    this.#groups = [0, 1].map((i) => root.createBindGroup(stepLayout, { before: this.#buffers[i], after: this.#buffers[1 - i] }));

    root.createGuardedComputePipeline((moteIndex) => {
      'use gpu';
      randf.seed(d.f32(moteIndex) / MOTE_COUNT);
      firstMotes.$[moteIndex] = MoteRecord({ position: randf.inUnitCircle(), velocity: d.vec2f() });
    }).dispatchThreads(MOTE_COUNT);

    const weatherUniform = root.createUniform(WeatherRecord, { wind, step: 0.125 });
    const advanceMote = tgpu.computeFn({ workgroupSize: [MOTE_COUNT], in: { id: d.builtin.globalInvocationId } })(({ id }) => {
      const currentMote = stepLayout.$.before[id.x];
      const totalForce = pullOfOthers(id.x) + weatherUniform.$.wind;
      const nextSpeed = limitedSpeed(currentMote.velocity + totalForce * weatherUniform.$.step);
      stepLayout.$.after[id.x] = MoteRecord({ position: currentMote.position + nextSpeed * weatherUniform.$.step, velocity: nextSpeed });
    });
    this.#pipeline = root.with(stiffnessSlot, 2).createComputePipeline({ compute: advanceMote });
  }

  advance() {
    this.#pipeline.with(this.#groups[this.#turn]).dispatchWorkgroups(1);
    this.#turn = 1 - this.#turn;
  }

  read() {
    return this.#buffers[this.#turn].read();
  }
}
