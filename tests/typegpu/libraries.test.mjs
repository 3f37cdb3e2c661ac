// The published @typegpu libraries, read from node_modules, compute what they compute under TypeGPU. So does a copy of
// them that a bundler has minified and rewritten for older browsers.
// builds: optimised
import assert from 'node:assert/strict';
import { readFileSync, realpathSync } from 'node:fs';
import { buildSync } from 'esbuild';
import { device, suite, tercet } from '../rig.mjs';
import { compare, record } from './compare.mjs';
import { app, kernel } from './kernels.mjs';

const LIBRARIES = ['noise', 'sdf', 'color'];
const draws = (calls) => calls.map((call) => `noise.randf.${call}`).join(', ');
const random = (calls) => ({ before: 'noise.randf.seed2(a.xy)', value: draws(calls) });
const generator = (name, seed) => ({
  on: `root.with(noise.randomGeneratorSlot, noise.${name})`, before: `noise.randf.${seed}`, value: draws(['inUnitCube()', 'sample()']),
});
const clip = (name) => ({ on: `root.with(color.oklabGamutClipSlot, color.oklabGamutClip.${name})`, value: 'color.oklabToRgb(a.xyz), 1' });

const KERNELS = {
  distributions: random(['sampleExclusive()', 'normal(b.x, b.y)', 'exponential(b.z)', 'bernoulli(b.w)']),
  circles: random(['inUnitCircle()', 'onUnitCircle()']),
  cubes: random(['onUnitCube()', 'sample()']),
  spheres: random(['inUnitSphere().add(noise.randf.onUnitSphere())', 'sample()']),
  hemispheres: random(['inHemisphere(b.xyz).add(noise.randf.onHemisphere(c.xyz))', 'sample()']),
  lcg: generator('LCG32', 'seed(a.x)'),
  xoroshiro: generator('XOROSHIRO64STARSTAR', 'seed4(a)'),
  hashes: { value: 'noise.u32To01F32(noise.hash(u.x)), noise.rotl(u.y, 3), 0, 1' },
  perlin: { value: 'noise.perlin2d.sampleWithGradient(a.xy * 3), noise.perlin2d.sample(b.xy * 3) + noise.perlin3d.sample(c.xyz * 3)' },
  cachedPerlin: {
    declare: 'const cache = noise.perlin2d.staticCache({ root, size: d.vec2u(4, 4) });',
    on: 'root.pipe(cache.inject())', value: 'noise.perlin2d.sample(a.xy * 3)',
  },
  flat: { value: 'sdf.sdDisk(a.xy, b.x), sdf.sdBox2d(a.xy, b.xy), sdf.sdRoundedBox2d(a.xy, b.xy, c.x), sdf.sdLine(a.xy, b.xy, c.xy)' },
  curves: { value: 'sdf.sdBezier(a.xy, a.zw, b.xy, c.xy), sdf.sdBezierApprox(a.xy, a.zw, b.xy, c.xy), sdf.sdPie(a.xy, b.xy, c.x), 1' },
  boxes: { value: 'sdf.sdSphere(a.xyz, b.x), sdf.sdBox3d(a.xyz, b.xyz), sdf.sdRoundedBox3d(a.xyz, b.xyz, c.x), sdf.sdBoxFrame3d(a.xyz, b.xyz, c.x)' },
  lines: { value: 'sdf.sdLine3d(a.xyz, b.xyz, c.xyz), sdf.sdPlane(a.xyz, b.xyz, c.x), sdf.sdCapsule(a.xyz, b.xyz, c.xyz, a.w), 1' },
  unions: { value: 'sdf.opUnion(a.x, a.y), sdf.opSmoothUnion(a.x, a.y, a.z), sdf.opSmoothDifference(a.x, a.y, a.z), 1' },
  extrusions: { value: 'sdf.opExtrudeX(a.xyz, b.x, b.y), sdf.opExtrudeY(a.xyz, b.x, b.y), sdf.opExtrudeZ(a.xyz, b.x, b.y), 1' },
  hsv: { value: 'color.hsvToRgb(std.fract(a.xyz)) + color.rgbToHsv(b.xyz), 1' },
  video: { value: 'color.rgbToYcbcr(a.xyz) + color.linearToSrgb(std.abs(b.xyz)) + color.srgbToLinear(std.abs(c.xyz)), 1' },
  oklab: { value: 'color.rgbToOklab(std.abs(a.xyz)) + color.oklabToLinearRgb(b.xyz), 1' },
  preserveChroma: clip('preserveChroma'),
  adaptive: clip('adaptiveL05'),
};

const kernels = Object.entries(KERNELS).map(([name, parts]) => kernel(name, parts));
const importing = (path) => LIBRARIES.map((name) => `import * as ${name} from '${path(name)}';`);

function minified(name) {
  const options = { bundle: true, minify: true, format: 'esm', target: 'es2017', external: ['typegpu'], write: false };
  return [`node_modules/${name}/index.js`, buildSync({ entryPoints: [`@typegpu/${name}`], ...options }).outputFiles[0].text];
}

const devices = { runner: await device(), validator: await device({ execute: false }) };
const fromPackages = importing((name) => `@typegpu/${name}`);
const published = app([...fromPackages, ...kernels]);

function shadersOf(entry, ...flags) {
  const { status, stdout } = tercet(['build', entry, '--json', ...flags]);
  const { programs, diagnostics } = JSON.parse(stdout);
  assert.equal(status, 0, diagnostics[0]?.message);
  return programs.map(({ code }) => code);
}

/** The colour library is older than TypeGPU's ban on `==` and `.value`, so the judge gets a copy without them. */
function recordUpdated() {
  const color = readFileSync('node_modules/@typegpu/color/index.mjs', 'utf8').replaceAll('"=="', '"==="').replaceAll(',"value"]', () => ',"$"]');
  const entry = app([...fromPackages, ...kernels], { 'node_modules/@typegpu/color/index.js': color });
  return JSON.parse(JSON.stringify(record(entry)).replaceAll(realpathSync(entry), realpathSync(published)));
}

const { rows, stop } = await compare(devices, published, { trials: 2, recorded: recordUpdated() });

function agrees(name) {
  const row = rows.find((candidate) => candidate.name === name);
  assert.equal(row?.outcome, 'agrees', row ? `${row.outcome} ${row.detail ?? ''}` : stop ?? 'not compiled');
}

await suite({
  ...Object.fromEntries(Object.keys(KERNELS).map((name) => [name, () => agrees(name)])),

  'minified copies give the same shaders'() {
    const copies = app([...importing((name) => name), ...kernels], Object.fromEntries(LIBRARIES.map(minified)));
    assert.deepEqual(shadersOf(copies, '--minify'), shadersOf(published, '--minify'));
  },
});
