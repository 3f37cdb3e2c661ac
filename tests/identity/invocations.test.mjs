// A name that is kept across a barrier follows what other invocations write to its object, and not what they put in its
// slot. Each of 64 invocations starts its element at `(i, k)`, and the result is the sum of the `x` that they end with.
import assert from 'node:assert/strict';
import { runShader } from '../meaning/judge.mjs';
import { project, suite, tercet } from '../rig.mjs';

const SIZE = 64;

const sums = (body, expected) => async () => {
  const source = `import { d, std, tgpu } from 'typegpu';
const io = tgpu.bindGroupLayout({ call: { storage: d.struct({ k: d.i32, result: d.f32 }), access: 'mutable' } }).$idx(0);
const tile = tgpu.workgroupVar(d.arrayOf(d.vec2f, ${SIZE}));
export const main = tgpu.computeFn({ workgroupSize: [${SIZE}], in: { i: d.builtin.localInvocationIndex } })(({ i }) => {
  'use gpu';
  tile.$[i] = d.vec2f(i, io.$.call.k);
  std.workgroupBarrier();
  ${body}
  std.workgroupBarrier();
  if (i === 0) io.$.call.result = tile.$.reduce((sum, item) => sum + item.x, 0);
});`;
  const { status, stdout, stderr } = tercet(['build', 'case.ts'], { cwd: project({ 'case.ts': source }) });
  assert.equal(status, 0, stderr);
  const total = (k) => Array.from({ length: SIZE }, (_, i) => expected(i, k)).reduce((sum, x) => sum + x);
  assert.deepEqual(await runShader(stdout), [total(1), total(2)]);
};

await suite({
  'a slot that the neighbour replaces': sums(`const left = tile.$[(i + ${SIZE - 1}) % ${SIZE}];
    std.workgroupBarrier();
    tile.$[i] = tile.$[i] + left;`, (i) => i + ((i + SIZE - 1) % SIZE)),
  'a choice of a slot that the neighbour replaces': sums(`const left = i > 0 ? tile.$[i - 1] : d.vec2f();
    std.workgroupBarrier();
    tile.$[i] = tile.$[i] + left;`, (i) => i + Math.max(i - 1, 0)),
  'an object that the neighbour writes': sums(`const left = tile.$[(i + ${SIZE - 1}) % ${SIZE}];
    tile.$[i].y *= 3;
    std.workgroupBarrier();
    tile.$[i].x = left.y;`, (i, k) => 3 * k),
});
