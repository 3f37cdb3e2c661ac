// outcomes: specialized, specialized, specialized
import { d, std, tgpu } from 'typegpu';
const summing = (root, source, total) => root.createGuardedComputePipeline(() => {
  'use gpu';
  for (const item of source.$) total.$ += d.f32(item);
});

function copying(root, schema, total) {
  const layout = tgpu.bindGroupLayout({ source: { storage: d.arrayOf(schema) } });
  const source = root.createBuffer(d.arrayOf(schema, 2), [5, 6]).$usage('storage');
  return root.createGuardedComputePipeline(() => { 'use gpu'; total.$ += d.f32(layout.$.source[1]); })
    .with(root.createBindGroup(layout, { source }));
}

function storing(root, format) {
  const texture = root.createTexture({ size: [1, 1], format }).$usage('storage');
  const view = texture.createView(d.textureStorage2d(format));
  return root.createGuardedComputePipeline(() => { 'use gpu'; std.textureStore(view.$, d.vec2u(), d.vec4f(1)); });
}

export async function run(root) {
  const total = root.createMutable(d.f32);
  summing(root, root.createReadonly(d.arrayOf(d.f32, 2), [1, 2]), total).dispatchThreads();
  summing(root, root.createReadonly(d.arrayOf(d.f32, 3), [1, 2, 3]), total).dispatchThreads();
  summing(root, root.createMutable(d.arrayOf(d.u32, 3), [10, 20, 30]), total).dispatchThreads();
  for (const schema of [d.f32, d.i32]) copying(root, schema, total).dispatchThreads();
  for (const format of ['rgba8unorm', 'r32float']) storing(root, format).dispatchThreads();
  return total.read();
}
