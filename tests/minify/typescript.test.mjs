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

await suite({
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
