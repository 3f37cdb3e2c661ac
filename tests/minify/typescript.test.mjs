// Compiled TypeScript gets the rewrites that WGSL gets, and keeps only the names given on purpose.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { checked, device, project, suite, tercet } from '../rig.mjs';

const gpu = await device({ execute: false });

async function minified(naming, ...options) {
  const folder = project({
    'flock.ts': `
      import tgpu, { d, std } from 'typegpu';
      const Boid = d.struct({ position: d.vec3f, velocity: d.vec3f })${naming};
      const layout = tgpu.bindGroupLayout({ boids: { storage: d.arrayOf(Boid, 100) } });
      const alignment = () => {
        'use gpu';
        return std.dot(layout.$.boids[0].velocity, std.normalize(d.vec3f(1, 2, 3)));
      };
      export const code = tgpu.resolve([alignment]);`,
  });
  const { status, stdout: code, stderr } = tercet(['build', join(folder, 'flock.ts'), '--minify', ...options]);
  assert.equal(status, 0, stderr);
  await checked(gpu, () => gpu.createShaderModule({ code }));
  return code;
}

const namesIn = (code) => ['Boid', 'position', 'velocity', 'boids', 'alignment', 'normalize'].filter((name) => code.includes(name));

function build(source, ...options) {
  const folder = project({ 'text.ts': `import tgpu, { d } from 'typegpu';\n${source}` });
  const run = tercet(['build', join(folder, 'text.ts'), '--minify', ...options]);
  assert.equal(run.status, 0, run.stderr);
  return run;
}

const uniformWarning = (schema) =>
  build(`
    const layout = tgpu.bindGroupLayout({ settings: { uniform: ${schema} } });
    export const code = tgpu.resolve({ template: '@compute @workgroup_size(1) fn main() { _ = layout.$.settings; }',
      externals: { layout } });`).stderr;

await suite({
  '--keep holds the types of a template'() {
    const source = "export const code = tgpu.resolve({ template: 'struct Ray { origin: vec3f } alias Time = f32;', externals: {} });";
    assert.equal(build(source, '--keep', 'Ray', '--keep', 'Time').stdout.trim(), 'struct Ray{origin:vec3f}alias Time=f32;');
  },
  async 'a kept struct keeps its attributes, and is still returned'() {
    const source = `export const code = tgpu.resolve({ externals: {}, template: \`
      struct Corner { @location(2) index: u32, unused: f32 }
      struct Varyings { @builtin(position) clip: vec4f, @location(1) uv: vec2f }
      @vertex fn main() -> Varyings { return Varyings(vec4f(1), vec2f()); }\` });`;
    const code = build(source, '--keep', 'Corner', '--keep', 'Varyings').stdout;
    await checked(gpu, () => gpu.createShaderModule({ code }));
    assert.match(code, /struct Corner\{@location\(2\).*index:u32,unused:f32\}/);
    assert.match(code, /struct Varyings\{@builtin\(position\)clip:vec4f,@location\(1\)uv:vec2f\}.*->Varyings/);
  },
  "an entry function's WGSL body may name an input on its own"() {
    const { stdout } = build(`export const main = tgpu.fragmentFn({ in: { at: d.builtin.position }, out: d.vec4f })
      \`{ return at * in.at.w; }\`;`);
    assert.match(stdout, /@builtin\(position\)a:vec4f.*return a\*a\.w;/);
  },
  'a uniform that naga refuses gets a warning'() {
    assert.match(uniformWarning('d.arrayOf(d.f32, 4)'), /text\.ts:3:\d+: warning: .*stride of `array<f32, 4>` is 4/);
    assert.match(uniformWarning('d.struct({ a: d.struct({ x: d.f32, y: d.f32 }), b: d.f32 })'), /is at offset 8/);
    assert.equal(uniformWarning('d.arrayOf(d.vec4f, 4)'), '');
  },
  async 'a read from a storage array takes at most 150 bytes'() {
    const code = await minified('');
    assert.ok(code.length <= 150, code);
    assert.match(code, /fn \w\(\)->f32\{/);
    assert.deepEqual(namesIn(code), []);
  },
  async 'a named struct keeps its members'() {
    assert.deepEqual(namesIn(await minified(".$name('Boid')")), ['Boid', 'position', 'velocity']);
  },
  async '--keep holds a function and a binding'() {
    assert.deepEqual(namesIn(await minified('', '--keep', 'alignment', '--keep', 'boids')), ['boids', 'alignment']);
  },
});
