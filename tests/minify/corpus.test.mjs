// Real shaders from npm. Each must stay valid for Dawn and naga and keep its entry points, and each package must come
// to at most 0.90 of Nagami's size.
import assert from 'node:assert/strict';
import { mkdtempSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { checked, device, nagaErrors, scratch, suite, tercet } from '../rig.mjs';
import { corpus, PACKAGES, sizes } from './packages.mjs';

const ENTRY_POINT = /@(vertex|fragment|compute)\b.*?\bfn\s+(\w+)/gs;
const COMMENT = /\/\/[^\n]*|\/\*.*?\*\//gs;

function entryPoints(code) {
  const matches = [...code.replace(COMMENT, ' ').matchAll(ENTRY_POINT)];
  return matches.map(([, stage, name]) => `@${stage} ${name}`).sort();
}

const packages = await corpus();
const files = [...packages.values()].flat();
const folder = mkdtempSync(join(scratch, 'minified-'));
const { status, stderr } = tercet(['minify', ...files, '-o', folder]);
assert.equal(status, 0, stderr);

const inputOf = (file) => readFileSync(file, 'utf8');
const outputOf = (file) => inputOf(join(folder, basename(file)));
const gpu = await device({ execute: false });
const naga = nagaErrors(files.flatMap((file) => [inputOf(file), outputOf(file)]));

const tests = {};
files.forEach((file, i) => {
  tests[basename(file)] = async () => {
    await checked(gpu, () => gpu.createShaderModule({ code: outputOf(file) }));
    assert.deepEqual(entryPoints(outputOf(file)), entryPoints(inputOf(file)));
    if (!naga[2 * i]) assert.equal(naga[2 * i + 1], null);
  };
});
for (const [name, own] of packages) {
  tests[`the size of ${name}`] = () => {
    const { raw } = sizes(own.map(outputOf));
    assert.ok(raw <= 0.9 * PACKAGES[name].nagami, `${raw} bytes, against Nagami's ${PACKAGES[name].nagami}`);
  };
}
await suite(tests);
