// outcomes: compiled, compiled
// result: [3, 30, 0, 2], [10, 20, 30, 0]
import { d, std, tgpu } from 'typegpu';
import { cpu, renderFn } from 'tercet';
import { output } from './lib/harness.ts';

const layout = tgpu.bindGroupLayout({ alpha: { uniform: d.f32 } });
const state = { level: 0.5, place: 0 };

const cover = renderFn({})(({ $vertexIndex }) => {
  'use gpu';
  const corner = d.vec2f(d.f32($vertexIndex & 1), d.f32($vertexIndex >> 1));
  return { $position: d.vec4f(corner * 4 - 1, 0, 1), color: d.vec4f(state.level, state.level * 10, 0, layout.$.alpha) };
});

export async function run(root) {
  const adding = { srcFactor: 'one', dstFactor: 'one' };
  const texture = root.createTexture({ size: [1, 1], format: 'rgba16float' }).$usage('render', 'sampled');
  const pipeline = root
    .createRenderPipeline({ ...cover, targets: { format: 'rgba16float', blend: { color: adding, alpha: adding } } })
    .with(root.createBindGroup(layout, { alpha: root.createBuffer(d.f32, 1).$usage('uniform') }));
  const encoder = root.createCommandEncoder();
  const pass = encoder.beginRenderPass({ colorAttachments: [{ view: texture, loadOp: 'clear', storeOp: 'store' }] });
  pass.setPipeline(pipeline);
  for (const level of [1, 2]) {
    state.level = level;
    pass.draw(3);
  }
  pass.end();
  encoder.submit();

  const [out, drawn] = [output(root), root.createMutable(d.vec4f)];
  const view = texture.createView();
  const store = root.createGuardedComputePipeline(() => {
    'use gpu';
    out.$[cpu(d.u32(state.place))] = cpu(state.level * 10);
    drawn.$ = std.textureLoad(view.$, d.vec2u(), 0);
  });
  for (const place of [0, 1, 2]) {
    Object.assign(state, { place, level: place + 1 });
    store.dispatchThreads();
  }
  return [[...(await drawn.read())], await out.read()];
}
