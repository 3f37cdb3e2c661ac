// `--host js` on WebGL 2, in Chromium: each placement case draws what its reference draws on Dawn, and `create`'s
// options mean what they mean on WebGPU.
// builds: optimised
import assert from 'node:assert/strict';
import { resolve } from 'node:path';
import { launchChromium, serve } from '../browser.mjs';
import { BACKGROUND, CONTENTS, INDICES, INSTANCES, MESH } from '../placement/scene.mjs';
import { compiler, project, suite } from '../rig.mjs';
import { assertPicture, buildCases } from './cases.mjs';
import { FORMS, succeed } from './opengl.mjs';

const tools = project({
  'index.html': '',
  'use.ts': `import { code, create } from './rectangle.js';
    declare const gl: WebGL2RenderingContext, buffer: WebGLBuffer;
    gl.shaderSource(gl.createShader(gl.VERTEX_SHADER)!, code.vertex);
    const program = create(gl, { constants: { depth: 0.5 } });
    program.draw({ flipY: true }, { attributes: { corner: buffer }, resources: { color: buffer }, count: 4 });
    // @ts-expect-error: the colour is missing
    program.draw(null, { attributes: { corner: buffer }, resources: {}, count: 4 });`,
  'depths.wgsl': `@group(0) @binding(0) var depth: texture_depth_2d;
    @vertex fn cover(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f { return vec4f(f32(i & 1) * 4 - 1, f32(i & 2) * 2 - 1, 0, 1); }
    @fragment fn copy(@builtin(position) at: vec4f) -> @location(0) vec4f { return vec4f(textureLoad(depth, vec2i(at.xy), 0)); }`,
  'rectangle.wgsl': `@group(0) @binding(0) var<uniform> color: vec4f;
    override depth: f32;
    @vertex fn place(@location(0) corner: vec2f) -> @builtin(position) vec4f { return vec4f(corner, depth, 1); }
    @fragment fn paint() -> @location(0) vec4f { return color; }`,
  'strip.wgsl': `struct Corner { @builtin(position) at: vec4f, @location(0) @interpolate(flat) index: u32 }
    @vertex fn place(@builtin(vertex_index) i: u32) -> Corner { return Corner(vec4f(f32(i / 2) - 1, 1 - f32(i % 2) * 2, 0, 1), i); }
    @fragment fn paint(corner: Corner) -> @location(0) vec4f { return vec4f(f32(corner.index + 1) / 255); }`,
});
succeed(compiler, ['build', 'depths.wgsl', 'rectangle.wgsl', 'strip.wgsl', '--target', 'glsl-es', '--host', 'js', '--minify', '-o', '.'], { cwd: tools });

const builds = Object.entries(FORMS).map(([form, flags]) => ({ form, ...buildCases('glsl-es', ['--host', 'js', ...flags]) }));
const folders = { '/': tools, '/tools/': tools, '/tests/': 'tests/glsl', ...Object.fromEntries(builds.map(({ form, folder }) => [`/${form}/`, folder])) };
const browser = await launchChromium({ webgpu: false });
const page = await browser.newPage();
await page.goto(await serve(folders));

const bytes = (values) => [...new Uint8Array(values.buffer)];
await page.evaluate(async (scene) => {
  globalThis.helpers = await import('/tests/page.mjs');
  globalThis.contexts = [[], ['WEBGL_clip_cull_distance']].map(helpers.makeContext).map((gl) => [gl, helpers.makeScene(gl, scene)]);
}, {
  mesh: MESH.map(({ name, values }) => [name, bytes(values)]),
  indices: INDICES,
  instances: INSTANCES,
  contents: Object.fromEntries(Object.entries(CONTENTS).map(([name, values]) => [name, bytes(values)])),
});

async function checkCase(form, { test, program }) {
  const job = { url: `/${form}/${program.files.at(-2)}`, inputs: test.inputs, targets: program.targets.length, hasDepth: test.hasDepth, background: BACKGROUND };
  const clips = program.inputs.some(({ name }) => name === '$clipMask');
  for (const context of clips ? [0, 1] : [0]) {
    const pictures = await page.evaluate(([index, what]) => helpers.drawCase(...contexts[index], what), [context, job]);
    const decode = (text) => new Float32Array(Uint8Array.from(Buffer.from(text, 'base64')).buffer);
    pictures.forEach((layers, i) => assertPicture(layers.map(decode), test, i === 1));
  }
}

const [RED, GREEN] = [[1, 0, 0, 1], [0, 1, 0, 1]];
const depthTest = (depthCompare, depthWriteEnabled = true) => ({ depthStencil: { depthCompare, depthWriteEnabled } });
const stencil = (stencilFront) => ({ depthStencil: { stencilFront } });
const blend = (color, alpha = {}) => ({ targets: [{ blend: { color, alpha } }] });

// A rectangle in the top left quarter, counter-clockwise, is drawn for each step.
const STATES = {
  'the top is up': [[255, 0, 0, 255], { color: RED }],
  'flipY turns it over': [[0, 0, 0, 0], { color: RED, pass: { flipY: true } }],
  'back faces are clockwise': [[255, 0, 0, 255], { color: RED, options: { primitive: { cullMode: 'back' } } },
    { color: GREEN, options: { primitive: { cullMode: 'back', frontFace: 'cw' } } }],
  'depth is tested': [[255, 0, 0, 255], { color: RED, depth: 0.2, options: depthTest('less') }, { color: GREEN, depth: 0.3, options: depthTest('less-equal') }],
  'depth need not be written': [[0, 255, 0, 255], { color: RED, depth: 0.2, options: depthTest('less', false) }, { color: GREEN, options: depthTest('less') }],
  'depth below zero is clipped': [[0, 0, 0, 0], { color: RED, depth: -0.1 }],
  'no state is left over': [[0, 255, 0, 255], { color: RED, depth: 0, options: { ...depthTest('less'), targets: [{ writeMask: 1 }] } }, { color: GREEN }],
  'colours blend': [[204, 51, 0, 51], { color: RED }, { color: [0, 1, 0, 0.2], options: blend({ srcFactor: 'src-alpha', dstFactor: 'one-minus-src-alpha' }) }],
  'blends subtract': [[204, 0, 0, 255], { color: RED },
    { color: [0.2, 0, 0, 0], options: blend({ operation: 'reverse-subtract', srcFactor: 'dst', dstFactor: 'one' }, { operation: 'max' }) }],
  'channels are masked': [[255, 255, 0, 255], { color: RED }, { color: GREEN, options: { targets: [{ writeMask: 2 }] } }],
  'the stencil counts': [[0, 255, 0, 255], { color: RED, options: stencil({ passOp: 'increment-clamp' }) },
    { color: GREEN, options: stencil({ compare: 'equal', passOp: 'decrement-wrap' }), pass: { stencilReference: 1 } },
    { color: RED, options: stencil({ compare: 'not-equal' }) }],
};

await suite(Object.fromEntries([
  ...builds.flatMap(({ form, results }) => results.map((result) => [`${result.test.file}, ${form}`, () => checkCase(form, result)])),
  ...Object.entries(STATES).map(([name, [expected, ...steps]]) =>
    [name, async () => assert.deepEqual(await page.evaluate((all) => helpers.drawRectangles(all), steps), expected)]),
  ['a strip takes flat values from its first vertices', async () => {
    assert.deepEqual(await page.evaluate(() => helpers.drawStrip()), [1, 2, 3, 4]);
    assert.deepEqual(await page.evaluate(() => helpers.drawStrip([0, 1, 2, 0xffff, 4, 3, 5])), [1, 0, 0, 5]);
  }],
  ["the declarations fit the browser's types", () => {
    const options = ['--ignoreConfig', '--noEmit', '--strict', '--lib', 'esnext,dom', '--module', 'preserve', '--types', ''];
    succeed(resolve('node_modules/.bin/tsc'), [...options, 'use.ts'], { cwd: tools });
  }],
  ['the browser has clip distances, so both ways were drawn', async () => {
    assert(await page.evaluate(() => !!contexts[0][0].getExtension('WEBGL_clip_cull_distance')));
    await browser.close();
  }],
]));
