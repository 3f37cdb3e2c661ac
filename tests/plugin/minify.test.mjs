// Which shaders are minified: the nearest setting wins, for those that are compiled and those left to TypeGPU.
import assert from 'node:assert/strict';
import { project, suite } from '../rig.mjs';
import { bundle } from './bundlers.mjs';
import { runInNode } from './runners.mjs';

// `minifies` is left out where the plugin's setting applies.
const SETTINGS = [
  { root: '' },
  { root: '{ minify: true }', minifies: true },
  { root: '{ minify: false }', minifies: false },
  { root: '{ unstable_minify: true }', minifies: true },
  { root: '{ unstable_minify: false }', minifies: false },
  { resolve: '{}' },
  { resolve: '{ minify: true }', minifies: true },
  { resolve: '{ minify: false }', minifies: false },
  { resolve: '{ unstable_minify: true }', minifies: true },
  { root: '{ minify: true }', resolve: '{}', minifies: true },
  { root: '{ minify: false }', resolve: '{}', minifies: false },
  { root: '{ minify: true }', resolve: '{ minify: false }', minifies: false },
  { root: '{ minify: false }', resolve: '{ minify: true }', minifies: true },
];

// Each shader is known by a number in it.
const SHADERS = SETTINGS.flatMap((setting) => [false, true].map((isLeft) => ({ ...setting, isLeft })))
  .map((shader, i) => ({ ...shader, mark: 7001 + i }));

function moduleFor({ root, resolve, isLeft, mark }) {
  const pipeline = `(await tgpu.init(${root})).createComputePipeline({ compute: entry })`;
  const use = root === undefined ? `tgpu.resolve([entry], ${resolve})`
    : resolve ? `tgpu.resolve([${pipeline}], ${resolve})`
    : `${pipeline}.dispatchWorkgroups(1)`;
  return `import { d, std, tgpu } from 'typegpu';

export default async function shader(count: number) {
  const state = tgpu.workgroupVar(d.atomic(d.u32));
  const keptFunction = tgpu.fn([d.u32], d.u32)((seed) => {
    let plainLocal = seed;
    while (plainLocal < ${mark}) plainLocal += std.atomicAdd(state.$, 1) + 1;
    return plainLocal;
  }).$name('keptName');
  ${isLeft ? 'let' : 'const'} step = (seed: number) => { 'use gpu'; return keptFunction(seed); };
  ${isLeft ? "for (let i = 0; i < count; i++) { const inner = step; step = (seed) => { 'use gpu'; return inner(seed) + 1; }; }" : ''}
  const entry = tgpu.computeFn({ workgroupSize: [1] })(() => { std.atomicStore(state.$, step(d.u32(1))); });
  return ${use};
}`;
}

const appWith = (shaders) => project({
  ...Object.fromEntries(shaders.map((shader) => [`${shader.mark}.ts`, moduleFor(shader)])),
  'main.ts': `${shaders.map(({ mark }) => `import shader${mark} from './${mark}.ts';`).join('\n')}
export const run = async ({ count }) => [${shaders.map(({ mark }) => `await shader${mark}(count)`).join(', ')}];`,
});

async function check(build, pluginMinifies, wanted = SHADERS) {
  const { result, shaders } = await runInNode(await bundle(appWith(wanted), build));
  // A function has one metadata, and any pipeline that is left to TypeGPU may read it.
  const minifiesMetadata = wanted.some(({ isLeft, minifies = pluginMinifies }) => isLeft && minifies);
  const wrong = wanted.flatMap(({ mark, minifies = pluginMinifies, ...setting }, i) => {
    const text = setting.resolve ? result[i] : shaders.find((shader) => shader.includes(mark));
    const isRight = text.includes(mark) && text.includes('keptName') && text.includes('\n ') === !minifies &&
      text.includes('plainLocal') === !(setting.isLeft ? minifiesMetadata : minifies);
    return isRight ? [] : [`${JSON.stringify(setting)} gives ${text}`];
  });
  assert.equal(wrong.length, 0, wrong.join('\n'));
}

const readableOnly = SHADERS.filter(({ isLeft, minifies, root }) => !isLeft || (minifies === false && !root?.includes('true')));

async function checkRawSnippet() {
  const app = project({ 'main.ts': `import { d, tgpu } from 'typegpu';
export async function run({ count }) {
  const snippet = tgpu['~unstable'].rawCodeSnippet(\`given * \${count}\`, d.f32);
  const inWgsl = tgpu.fn([d.f32], d.f32)('(given) { return snippet; }').$uses({ snippet });
  const root = await tgpu.init();
  const result = root.createMutable(d.f32);
  root.createGuardedComputePipeline(() => {
    'use gpu';
    const given = inWgsl(2);
    result.$ = snippet.$ + given;
  }).dispatchThreads();
  return result.read();
}` });
  assert.equal((await runInNode(await bundle(app, { bundler: 'esbuild' }))).result, 24);
}

await suite({
  'a raw snippet finds the names that it mentions': checkRawSnippet,
  'production minifies': () => check({ bundler: 'vite' }, true),
  'development does not': () => check({ bundler: 'vite', production: false }, false),
  'the plugin may say yes': () => check({ bundler: 'esbuild', production: false, options: { minify: true } }, true),
  'the plugin may say no': () => check({ bundler: 'esbuild', options: { minify: false } }, false),
  'metadata keeps its names if every reader wants them': () => check({ bundler: 'esbuild' }, true, readableOnly),
});
