// The compiler on every case (see judge.mjs), readable and minified. Dawn runs the shaders, and naga reads them too.
import assert from 'node:assert/strict';
import { nagaErrors, tally } from '../rig.mjs';
import { allCases, judgeCompiler } from './judge.mjs';

const cases = allCases();
const shaders = [];

await tally([...cases.keys(), 'naga'], async (name) => {
  if (name === 'naga') {
    const errors = nagaErrors(shaders.map(({ code }) => code));
    return assert.deepEqual(errors.flatMap((error, i) => (error ? [`${shaders[i].name}: ${error}`] : [])), []);
  }
  for (const flags of [[], ['--minify']]) {
    const code = await judgeCompiler(cases.get(name), flags);
    if (code) shaders.push({ name, code });
  }
});
