// What is refused, and where. A line that ends in `// error` or `// note` must get one, and no other line may.
import assert from 'node:assert/strict';
import { project, suite, tercet } from '../rig.mjs';

const PRELUDE = `import { d, std, tgpu } from 'typegpu';
const Body = d.struct({ at: d.vec2f, to: d.vec2f });
const io = tgpu.bindGroupLayout({
  camera: { uniform: Body },
  before: { storage: d.arrayOf(Body) },
  after: { storage: d.arrayOf(Body), access: 'mutable' },
});
const ORIGIN = d.vec2f(1, 2);
const tile = tgpu.workgroupVar(d.arrayOf(d.vec2f, 8));
`;

function compile(body, helpers) {
  const source = `${PRELUDE}${helpers}
export const main = tgpu.computeFn({ workgroupSize: [8], in: { i: d.builtin.localInvocationIndex } })(({ i }) => {
  'use gpu';
${body}
});`;
  return { source, ...tercet(['check', 'case.ts'], { cwd: project({ 'case.ts': source }) }) };
}

const refuses = (message, body, helpers = '') => () => {
  const { source, status, stderr } = compile(body, helpers);
  assert.equal(status, 1, stderr);
  assert.match(stderr, message);
  assert.match(stderr, /^help: .*`\.copy\(\)`/m);
  for (const kind of ['error', 'note']) {
    const marked = source.split('\n').flatMap((line, i) => (line.endsWith(`// ${kind}`) ? [i + 1] : []));
    const reported = [...stderr.matchAll(new RegExp(`case\\.ts:(\\d+):\\d+: ${kind}: `, 'g'))];
    assert.deepEqual(reported.map(([, line]) => Number(line)).toSorted((a, b) => a - b), marked, stderr);
  }
};

const accepts = (body, helpers = '') => () => {
  const { status, stderr } = compile(body, helpers);
  assert.equal(status, 0, stderr);
};

await suite({
  'a uniform, through a choice': refuses(/a uniform/, `
    const at = i > 0 ? io.$.camera.at : d.vec2f();
    at.x = 1; // error`),
  'a uniform, through a literal': refuses(/a uniform/, `
    const held = { at: io.$.camera.at };
    held.at.x = 1; // error`),
  'a read-only buffer, two calls down': refuses(/a read-only buffer/, `
    step(io.$.before[i]); // note`, `
    const nudge = (v: d.v2f) => {
      'use gpu';
      v.x += 1; // error
    };
    const step = (body: d.Infer<typeof Body>) => {
      'use gpu';
      nudge(body.at); // note
    };`),
  'a read-only buffer, through another buffer': refuses(/a read-only buffer/, `
    io.$.after[i] = io.$.before[i];
    io.$.after[i].at.x += 1; // error`),
  'an object of the app, through a name': refuses(/an object of the app/, `
    let at = ORIGIN; // note
    if (i > 0) at = d.vec2f();
    at.x = 1; // error`),
  'an object of the app, which a callee gives': refuses(/an object of the app/, `
    startOr(d.vec2f(i)).x = 1; // error`, `
    const startOr = (v: d.v2f) => {
      'use gpu';
      if (v.x > 0) return v;
      return ORIGIN; // note
    };`),
  'an object of the app, rebound or put in a buffer': accepts(`
    let at = ORIGIN;
    at = at * 2;
    at.x = 1;
    io.$.after[i].at = ORIGIN;
    io.$.after[i].at.x = at.x;`),
  'a name that has left the uniform': accepts(`
    let at = io.$.camera.at;
    io.$.after[0].to.x = at.x;
    at = io.$.after[i].at;
    at.x = 1;`),
  'a slot that the callee fills before it writes': accepts(`
    const body = Body();
    body.at = io.$.camera.at;
    reset(body);
    io.$.after[i] = body;`, `
    const reset = (body: d.Infer<typeof Body>) => { 'use gpu'; body.at = d.vec2f(); body.at.x = 1; };`),

  'written after it went into a buffer': refuses(/a buffer/, `
    const at = d.vec2f();
    io.$.after[i].at = at; // note
    at.x = 1; // error`),
  'written in the next round of a loop': refuses(/a buffer/, `
    const at = d.vec2f();
    for (let n = 0; n < 4; n++) {
      at.x = n; // error
      io.$.after[n].at = at; // note
    }`),
  'stored by one callee and written by another': refuses(/a buffer/, `
    const at = d.vec2f();
    keep(at);
    nudge(at);`, `
    const keep = (v: d.v2f) => {
      'use gpu';
      io.$.after[0].at = v; // note
    };
    const nudge = (v: d.v2f) => {
      'use gpu';
      v.x += 1; // error
    };`),
  'a choice that would miss a write across a barrier': refuses(/another invocation/, `
    const left = i > 0 ? tile.$[i - 1] : d.vec2f(); // error
    tile.$[i].x = 1; // note
    std.workgroupBarrier();
    io.$.after[i].at.x = left.x;`),
  'a choice across a barrier, where elements are only replaced': accepts(`
    tile.$[i].x = 1;
    std.workgroupBarrier();
    const left = i > 0 ? tile.$[i - 1] : d.vec2f();
    std.workgroupBarrier();
    tile.$[i] = tile.$[i] + left;
    tile.$[i].y = 2;`),
  'written after it went into workgroup memory': refuses(/workgroup memory/, `
    const at = d.vec2f();
    tile.$[i] = at; // note
    at.x = 1; // error`),
});
