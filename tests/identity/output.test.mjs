// Identity costs nothing where it is not observed, and functions stay functions.
import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { checked, device, golden, nagaErrors, project, suite, tercet } from '../rig.mjs';

const FOLDER = 'tests/identity/golden';
const gpu = await device({ execute: false });
const sources = readdirSync(FOLDER).filter((file) => file.endsWith('.ts'));
const shaders = [];

function build(args, options) {
  const { status, stdout, stderr } = tercet(['build', ...args], options);
  assert.equal(status, 0, stderr);
  return stdout;
}

async function matchesGolden(file) {
  const code = build([`${FOLDER}/${file}`, '--entry', 'main']);
  golden(`${FOLDER}/${file.replace(/\.ts$/, '.wgsl')}`, code);
  await checked(gpu, () => gpu.createShaderModule({ code }));
  shaders.push(code);
}

const DEPTH = 40;

/** Each level calls the next twice. No driver could take the result, since they inline everything. */
function treeOf(leaf, level, start) {
  const levels = Array.from({ length: DEPTH }, (_, i) =>
    `const f${i + 1} = (a: d.v2f, b: d.v2f) => { 'use gpu'; ${level.replaceAll('next', `f${i}`)} };`);
  const source = `import { d, tgpu } from 'typegpu';
    const io = tgpu.bindGroupLayout({ points: { storage: d.arrayOf(d.vec2f), access: 'mutable' } });
    const f0 = (a: d.v2f, b: d.v2f) => { 'use gpu'; ${leaf} };
    ${levels.join('\n')}
    export const main = tgpu.computeFn({ workgroupSize: [1] })(() => {
      'use gpu';
      const points = io.$.points, u = points[0].xy, v = points[1].xy;
      ${start.replaceAll('top', `f${DEPTH}`)}
      points[2] = u + v;
    });`;
  return project({ 'tree.ts': source });
}

function doubles(leaf, level, start) {
  const cwd = treeOf(leaf, level, start);
  for (const flags of [[], ['--minify']]) {
    assert.ok(build(['tree.ts', '--entry', 'main', ...flags], { cwd }).length < 40_000);
  }
}

const WRITES = ['a.x += b.y; a.y += b.x;', 'next(a, b); next(b, a);'];
const CHOOSES = ['return a.x < b.x ? a : b;', 'return next(next(a, b), b);'];

await suite({
  ...Object.fromEntries(sources.map((file) => [file, () => matchesGolden(file)])),
  'naga accepts the golden files': () => assert.deepEqual(nagaErrors(shaders).filter(Boolean), []),

  'doubling: objects that are read': () =>
    doubles('return a * b.x;', 'return next(a, b) + next(b, a);', 'u.x = top(u, v).y;'),
  'doubling: objects that are written': () => doubles(...WRITES, 'top(u, v);'),
  'doubling: the same object twice': () => doubles(...WRITES, 'top(u, u);'),
  'doubling: elements of a buffer': () => doubles(...WRITES, 'top(points[d.u32(u.x)], points[d.u32(u.y)]);'),
  'doubling: an object chosen at run time': () => doubles(...WRITES, 'top(u.x > 0 ? u : v, v);'),
  'doubling: an object that a literal holds': () =>
    doubles(...WRITES, 'const both = [u, v]; top(both[d.u32(u.x)], d.vec2f());'),
  'doubling: results that are arguments': () => doubles(...CHOOSES, 'points[3] = top(u, v).yx;'),

  'doubling: what only inlining could keep is refused'() {
    const { status, stderr } = tercet(['check', 'tree.ts'], { cwd: treeOf(...CHOOSES, 'top(u, v).x = 1;') });
    assert.equal(status, 1, stderr);
    assert.match(stderr, /error: this function shares objects in too many ways.*help: use `\.copy\(\)`/s);
  },
});
