// The placement cases and the examples that have a reference, compiled for OpenGL, with the pictures that they must draw.
import assert from 'node:assert/strict';
import { existsSync, mkdtempSync, readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { assertSamePicture, reference, SIZE } from '../placement/scene.mjs';
import { scratch, tercet } from '../rig.mjs';

const inFolder = (folder, references) => readdirSync(folder)
  .filter((name) => name.endsWith('.ts'))
  .map((name) => ({ file: `${folder}/${name}`, referenceFile: `${references}/${basename(name, '.ts')}.wgsl` }))
  .filter(({ file, referenceFile }) => existsSync(referenceFile) && file.includes(process.argv[2] ?? ''));

export const cases = [...inFolder('tests/placement/cases', 'tests/placement/cases'), ...inFolder('examples', 'examples/hand')];
for (const test of cases) {
  Object.assign(test, await reference(test.referenceFile));
  test.hasDepth = test.pixels[0].length % 4 === 1;
}

/** What GLSL ES 3.00 must refuse in a case, or nothing. */
function beyondEs({ code }) {
  if (code.includes('var<storage')) return 'storage buffer';
  return code.includes('@interpolate(linear') ? 'linear interpolation' : undefined;
}

/** Compiles them all at once. Each result has its case's `test`, and a `program` unless it was rightly refused. */
export function buildCases(target, flags) {
  const folder = mkdtempSync(join(scratch, 'out-'));
  const { status, stderr } = tercet(['build', ...cases.map(({ file }) => file), '--target', target, '-o', folder, ...flags]);
  assert(status === 0 || status === 1, stderr);
  const { programs, diagnostics } = JSON.parse(readFileSync(join(folder, 'manifest.json'), 'utf8'));
  const results = cases.map((test) => {
    const error = diagnostics.find(({ file, severity }) => file === test.file && severity === 'error');
    const lack = target === 'glsl-es' && beyondEs(test);
    assert.equal(error?.message, lack ? `GLSL ES 3.00 has no ${lack}` : undefined, `${test.file}: ${error?.message}`);
    return { test, program: error ? undefined : programs.findLast(({ file }) => file === test.file) };
  });
  return { folder, results: results.filter(({ program }) => program) };
}

/** `layers` are the targets' floats and then the depths, with row 0 first, which is the bottom unless `isFlipped`. */
export function assertPicture(layers, { pixels, code }, isFlipped) {
  const actual = pixels.map((_, i) => {
    const at = isFlipped ? i : (SIZE - 1 - Math.floor(i / SIZE)) * SIZE + (i % SIZE);
    return layers.flatMap((floats) => (floats.length === pixels.length ? [floats[at]] : Array.from(floats.subarray(4 * at, 4 * at + 4))));
  });
  // Dawn's rasteriser places corners to 1/16 of a pixel, Mesa's to 1/256; Mesa blends texels with 8 bits; and WebGL
  // may take a coarse derivative for a fine one.
  const tolerance = /textureSample\(|dpdxFine/.test(code) ? 3e-2 : 4e-3;
  assertSamePicture(actual, pixels, isFlipped ? 'flipped' : 'upright', { tolerance, strays: 12 });
}
