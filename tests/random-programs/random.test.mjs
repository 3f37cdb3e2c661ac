// Random programs compute on Dawn what they compute in Node: readable, minified, and read back from WGSL.
// builds: checked
import assert from 'node:assert/strict';
import { nagaErrors, suite } from '../rig.mjs';
import { isFault, shrunk, verdicts } from './search.mjs';

const COUNT = 200;
const shaders = [];

/** A compiler that copies wherever a declaration should only give an object another name. */
const copyOnAlias = {
  forms: ['readable'],
  distort: (text) => text.replace(/^( *(?:const|let) v\d+ = )([\w.$]+);$/gm, '$1std.copy($2);'),
};

await suite({
  async 'random programs mean the same'() {
    let refused = 0;
    for await (const verdict of verdicts(1, COUNT, { onShader: (code) => shaders.push(code) })) {
      if (isFault(verdict)) assert.fail(`seed ${verdict.seed}: ${verdict.message}\n${await shrunk(verdict)}`);
      if (verdict.kind === 'refused') refused++;
    }
    assert.ok(refused <= COUNT * 0.03, `${refused} were refused`);
  },

  'naga accepts their shaders'() {
    assert.ok(shaders.length);
    assert.deepEqual(nagaErrors(shaders).filter(Boolean), []);
  },

  async 'a planted fault is found and shrunk'() {
    for await (const verdict of verdicts(1, COUNT, copyOnAlias)) {
      if (verdict.kind !== 'mismatch') continue;
      const text = await shrunk(verdict, copyOnAlias);
      assert.notEqual(copyOnAlias.distort(text), text);
      assert.ok(text.split('\n').length <= 12, text);
      return;
    }
    assert.fail('no mismatch');
  },
});
