// `--map` and `unmap`, on what Dawn and naga really say about minified shaders.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { device, nagaErrors, project, suite, tercet } from '../rig.mjs';
import { kernel } from './sources.mjs';

const SOURCE = readFileSync('tests/docs/files/sample.wgsl', 'utf8');

const cwd = project({ 'blur.wgsl': SOURCE, 'fill.ts': kernel('fill'), 'other.map': '{ "version": 3, "names": [1] }' });
assert.equal(tercet(['minify', 'blur.wgsl', '--map', '-o', 'small.wgsl'], { cwd }).status, 0);
const code = readFileSync(join(cwd, 'small.wgsl'), 'utf8');
const unmap = (map, input) => tercet(['unmap', map], { cwd, input });
const gpu = await device({ execute: false });

async function dawnError(work) {
  gpu.pushErrorScope('validation');
  work();
  return (await gpu.popErrorScope()).message;
}

// Valid code gives no error, so spoil it as a device would that lacked this function.
const spoiled = code.replace('sqrt', 'sqrz');

await suite({
  async "Dawn's position leads to the line"() {
    const { stdout } = unmap('small.wgsl.map', await dawnError(() => gpu.createShaderModule({ code: spoiled })));
    assert.match(stdout, /^blur\.wgsl:6:\d+: 1:\d+ of the shader/m);
  },

  "naga's position leads to the line"() {
    assert.match(unmap('small.wgsl.map', nagaErrors([spoiled])[0]).stdout, /^blur\.wgsl:6:\d+: /m);
  },

  'a name is looked up where the error is'() {
    const { index, 1: total } = code.match(/(\w+)\+=sqrt/);
    const buffer = code.match(/sqrt\((\w+)\[/)[1];
    const { stdout } = tercet(['unmap', 'small.wgsl.map', `:1:${index + 1} error: cannot add '${buffer}' to '${total}'`], { cwd });
    assert.match(stdout, new RegExp(`^blur\\.wgsl:4:\\d+: \`${total}\` is \`total\`, in \`smoothed\`$`, 'm'));
    assert.match(stdout, new RegExp(`^blur\\.wgsl:1:\\d+: \`${buffer}\` is \`samples\`$`, 'm'));
    assert.equal(stdout.split('\n').length, 4);
  },

  async "a pipeline's error leads to the TypeScript"() {
    const [program] = JSON.parse(tercet(['build', 'fill.ts', '--minify', '--map', '--json', '-o', 'out'], { cwd }).stdout).programs;
    const compute = { module: gpu.createShaderModule({ code: program.code }), entryPoint: program.entryPoints[0].name };
    const message = await dawnError(() => gpu.createComputePipeline({ layout: gpu.createPipelineLayout({ bindGroupLayouts: [] }), compute }));
    assert.match(unmap('out/fill.wgsl.map', message).stdout, /^fill\.ts:4:\d+: `\w+` is `fill`$/m);
  },

  'a message about something else, and a file that is no map, are errors'() {
    const results = [unmap('small.wgsl.map', ':9:99999 error: "nothing"'), unmap('other.map', 'a'), unmap('blur.wgsl', 'a')];
    assert.deepEqual(results.map(({ status }) => status), [1, 1, 1]);
    assert.match(results[1].stderr, /is not a map/);
  },
});
