// The libFuzzer targets, their seeds, which are the project's own tests and examples, and how to run one.
// What a long run has found is kept in finds/, or in the suite that it belongs to, and so is a seed too.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { generate as generateShader } from '../behaviour/generate.mjs';
import { generate as generateApp } from '../link/generate.mjs';
import { generate as generateRender } from '../placement/generate.mjs';
import { generate as generateFunction } from '../random-programs/generator.mjs';
import { render } from '../random-programs/tree.mjs';
import { WORLD } from '../random-programs/world.mjs';
import { scratch, tool } from '../rig.mjs';
import { readCases } from '../wgsl/judge.mjs';

// The entropic schedule would spend most of the time on its own books, and counters would fill the corpus with inputs
// that only take longer.
const TUNING = ['-max_len=8192', '-mutate_depth=3', '-entropic=0', '-use_counters=0'];

const read = (path) => readFileSync(path, 'utf8');
const some = (make) => Array.from({ length: 12 }, (_, seed) => make(seed));
const matches = (text, pattern) => [...text.matchAll(pattern)].map(([, found]) => found);

const files = (pattern) =>
  ['tests', 'examples', 'bench', 'docs']
    .flatMap((folder) => readdirSync(folder, { recursive: true }).map((file) => join(folder, file)))
    .filter((path) => pattern.test(path) && !path.includes('node_modules'))
    .sort()
    .map(read);

/** Most cases only export `f(k)`, which is no root. */
const withRoot = (source) => (/\bconst f = /.test(source) ? source + CALLING_F : source);
const CALLING_F = `
export const main = tgpu.computeFn({ workgroupSize: [1], in: { i: d.builtin.localInvocationIndex } })(({ i }) => {
  'use gpu';
  tgpu.privateVar(d.f32).$ = d.f32(f(d.i32(i)));
});
`;

const IMPORTS = "import { common, d, std, tgpu } from 'typegpu';\nconst root = await tgpu.init();\n";
const inSuites = () =>
  files(/^tests\/(eval|typegpu|glsl|identity)\/.*\.mjs$/)
    .flatMap((text) => matches(text, /`((?:[^`\\]|\\.)*)`/g))
    .filter((text) => /use gpu|tgpu\./.test(text))
    .map((text) => text.replace(/\$\{(?:[^{}]|\{[^{}]*\})*\}/g, '1'))
    .map((text) => (text.includes("'typegpu'") ? text : `${IMPORTS}const out = root.createMutable(d.f32);\n${text}`));

const scripts = () => [
  ...files(/\.tsx?$/).map(withRoot),
  ...files(/\.md$/).flatMap((text) => matches(text, /^```ts\n(.*?)^```/gms).map(withRoot)),
  ...some(generateRender),
  ...some(generateApp),
  ...some((seed) => withRoot(IMPORTS + WORLD + render(generateFunction(seed)))),
  ...inSuites(),
];

const SEEDS = {
  parser: () => [...matches(read('tests/ts/cases.txt'), /^(.*)\n=> /gm).map((text) => text.replaceAll('⏎', '\n')), ...scripts()],
  evaluator: scripts,
  wgsl: () => [
    ...files(/\.wgsl$/),
    ...['valid', 'invalid', 'unsupported'].flatMap(readCases).map(({ code }) => code.replace('^^', '')),
    ...some(generateShader),
  ],
};

export const TARGETS = Object.keys(SEEDS);

/** The program and the arguments that fuzz a target. New inputs go to the folder `corpus`, and finds beside it. */
export function fuzzCommand(target, corpus, flags) {
  const seeds = join(scratch, `${target}-seeds`);
  for (const folder of [seeds, corpus]) mkdirSync(folder, { recursive: true });
  SEEDS[target]().forEach((text, i) => writeFileSync(join(seeds, `${i}`), text));
  const usual = [...TUNING, '-timeout=120', `-artifact_prefix=${corpus}-`];
  return [tool(`fuzz_${target}`), [...usual, ...flags, corpus, seeds]];
}
