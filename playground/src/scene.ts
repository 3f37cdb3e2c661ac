// Which program the picture shows, with its host modules and its inputs.
import { build, explain, type BuildResult, type Program, type Target } from 'tercet/compiler';
import { inputsInBuffers } from './buffers.ts';
import type { Settings } from './link.ts';
import { FILE, type Project } from './project.ts';
import type { Api, Scene } from './protocol.ts';

const TARGETS = { webgpu: 'wgsl', webgl: 'glsl-es' } as const;
const WRAPPER = 'page.ts';

/** A program that draws, and the file from which it is compiled. */
interface Subject {
  path: string;
  project: Project;
  program: Program;
}

export const filesOf = ({ outputs }: BuildResult, kind: string) =>
  outputs.filter((file) => file.kind === kind && !file.name.endsWith('.d.ts'));

const stagesOf = ({ entryPoints }: Program) => entryPoints.map(({ stage }) => stage).join();
const draws = (program: Program) => program.entryPoints.length === 2 && program.targets.length > 0;

/** Makes a pipeline of an exported fragment function. That compiles if it needs no varying but `uv`. */
async function overWholePicture({ files }: Project, { name }: Program, target: Target): Promise<Subject | undefined> {
  const wrapper = `import tgpu, { common } from 'typegpu';
    import { ${name} as fragment } from './${FILE}';
    export const wholePicture = (await tgpu.init()).createRenderPipeline({ vertex: common.fullScreenTriangle, fragment });`;
  const project = { files: { ...files, [WRAPPER]: wrapper }, entry: 'wholePicture' };
  const program = (await build(WRAPPER, { ...project, target })).programs.find(draws);
  return program && { path: WRAPPER, project, program };
}

function subjectOf(project: Project, programs: Program[], target: Target) {
  const program = programs.find(draws);
  if (program) return { path: FILE, project, program };
  const fragment = programs.find((other) => stagesOf(other) === 'fragment');
  return fragment && overWholePicture(project, fragment, target);
}

async function drawableOf({ path, project, program: { name, targets } }: Subject, { form }: Settings, api: Api) {
  const colours = targets.map(({ type }) => `a \`${type}\``).join(' and ');
  if (colours !== 'a `vec4f`') return { api, refusal: `the page shows one \`vec4f\` colour, not ${colours}` };
  const result = await build(path, { ...project, target: TARGETS[api], host: 'js', minify: form === 'minified' });
  const program = result.programs.find((other) => other.name === name);
  const module = filesOf(result, 'host').find((file) => program?.files.includes(file.name));
  if (program && module) return { api, module: module.text, ...program };
  return { api, refusal: result.diagnostics.find(({ severity }) => severity === 'error')!.message };
}

/** Its host values, and then the members of its uniform buffers. */
async function inputsOf({ path, project, program: { name, bindings } }: Subject, target: Target) {
  const isOwn = (other: { name: string }) => other.name === name;
  const hostValues = (await explain(path, { ...project, target })).programs.find(isOwn)?.inputs ?? [];
  const buffers = bindings.filter(({ kind }) => kind === 'uniform').map((binding) => binding.name);
  const wgsl = buffers.length ? (await build(path, project)).programs.find(isOwn)?.code : undefined;
  const inputs = [...hostValues, ...inputsInBuffers(buffers, wgsl ?? '', project.files[FILE]!)];
  return [...new Map(inputs.map((input) => [input.name, input])).values()];
}

/** Of the first program that draws a colour. WGSL falls back on WebGL, but GLSL is only ever drawn there. */
export async function sceneOf(project: Project, settings: Settings, programs: Program[]): Promise<Scene | undefined> {
  const subject = await subjectOf(project, programs, settings.target);
  const apis: Api[] = settings.target === 'wgsl' ? ['webgpu', 'webgl'] : ['webgl'];
  return subject && {
    drawables: await Promise.all(apis.map((api) => drawableOf(subject, settings, api))),
    inputs: await inputsOf(subject, settings.target),
  };
}
